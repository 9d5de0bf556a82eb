"""Evidence is stored as it is, so a change to one of its types is a change of format."""

import json
import sqlite3
import zlib
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import pytest

from tester.jobs.registry import JOBS
from tester.results import packing
from tester.results.formats.documents import FORMAT_VERSION, current_facts, from_document, job_of, to_document
from tester.results.sealing import id_hash, new_id
from tests.stored.schema import FOLDER, schema_of

CREATED = datetime(2027, 1, 1, tzinfo=UTC)
ADVICE = (
    "What this job stores has changed. A new field needs a default, and any other change an upgrade step in "
    "tester/results/formats/. Then run: python -m tests.stored.schema"
)


@pytest.mark.parametrize("kind", JOBS)
def test_the_schema_matches_its_snapshot(kind):
    assert schema_of(JOBS[kind]) == (FOLDER / f"{kind}.txt").read_text(), ADVICE


def documents_of(version):
    path = Path(__file__).with_name(f"format-{version}.sqlite3")
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
        blobs = {name: zlib.decompress(data) for name, data in database.execute("SELECT * FROM tester_blob")}
        rows = database.execute("SELECT kind, facts FROM tester_result").fetchall()
    return [(kind, version, CREATED, zlib.decompress(facts), blobs) for kind, facts in rows]


def lost_fields(stored, kept, path):
    if isinstance(stored, dict):
        for name, value in stored.items():
            yield from lost_fields(value, kept[name], f"{path}.{name}") if name in kept else [f"{path}.{name}"]
    elif isinstance(stored, list):
        for value, kept_value in zip(stored, kept, strict=False):
            yield from lost_fields(value, kept_value, f"{path}[]")


@pytest.mark.parametrize("version", [1, 2])
def test_an_upgrade_leaves_no_field_that_the_evidence_would_drop(version):
    for document in documents_of(version):
        kind, evidence = job_of(*document[:2]).kind, from_document(*document)
        assert list(lost_fields(current_facts(*document), msgspec.to_builtins(evidence), kind)) == []
        assert from_document(kind, FORMAT_VERSION, CREATED, *to_document(evidence)) == evidence


def live_digests(facts):
    values = []
    json.loads(facts, object_hook=lambda value: values.append(value) or value)
    return {value["data"]["$blob"] for value in values if value.get("retrieval") and "data" in value}


@pytest.mark.parametrize("version", [1, 2])
def test_live_files_are_shared_and_given_ones_never(version):
    stored = [(facts, files) for *_, facts, files in documents_of(version)]
    stored += [to_document(from_document(*document)) for document in documents_of(version)]
    assert any(live_digests(facts) for facts, _ in stored)
    for facts, files in stored:
        assert set(packing.pack(new_id(), facts, files)[1]) == set(map(id_hash, live_digests(facts)))
