"""The changed lines of a file with their effects, as `compare` and `fix` print them."""

from collections.abc import Iterator

from tester.cli.terminal import labelled
from tester.engine.compare.preview import Preview
from tester.engine.phrases import counted, visible

_SIGNS = {"added": "+", "removed": "-"}
_INDENT = " " * 7


def diff_text(preview: Preview) -> Iterator[str]:
    for row in preview.rows:
        if sign := _SIGNS.get(row.kind):
            yield f"{sign} {row.new_line or row.old_line:<4} {visible(row.text)}".rstrip()
        for effect in row.effects:
            condition = ", if they read robots.txt more strictly than Google" if effect.is_strict else ""
            own = f" That is {effect.own_count:,} of your URLs." if effect.own_count else ""
            whom = preview.audiences[effect.audience].label
            yield _INDENT + "now " + labelled(effect.after, f"{effect.urls} for {whom}{condition}.{own}")
        yield from (_INDENT + visible(note) for note in row.notes)
    if preview.rows_left_out:
        yield f"… and {counted(preview.rows_left_out, 'more changed line')}. --format json lists every change."
