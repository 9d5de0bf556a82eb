PYTHON ?= python3
BIND ?= 127.0.0.1:8000
BIN := .venv/bin

.PHONY: run test lint format bench lock

run: .venv/has-site
	$(BIN)/robots-tester serve --bind $(BIND)

test: .venv/has-test
	$(BIN)/pytest --numprocesses auto --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/has-lint .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	ROBOTS_DATA_DIR=.venv/lint-data $(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/djlint templates --check --quiet
	for sheet in static/*.css; do $(BIN)/css-beautify -s 2 -n $$sheet | diff -u $$sheet - || exit 1; done

format: .venv/has-lint
	$(BIN)/ruff format .
	$(BIN)/djlint templates --reformat --quiet || true
	$(BIN)/css-beautify -s 2 -n -r static/*.css

bench: .venv/has-bench .venv/has-test
	$(BIN)/python -m benchmarks $(ARGS)

lock: .venv/has-site
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt

.venv/has-site: pyproject.toml requirements.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@

.venv/has-%: .venv/has-site
	$(BIN)/pip install --quiet -r requirements.txt -e '.[$*]'
	touch $@
