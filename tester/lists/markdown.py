"""The Markdown that is copied along with a list: a code fence, and the rule under a table's header."""

import re

# A language may follow a fence. What has a slash, a dot or several cells is the list's first line instead.
_FENCE = r"""[ \t\xa0]*+"?(?:`{3,}+|~{3,}+)(?:[^/.,;\t|]*+[,;\s]*+\Z)?"""
_FENCE_AFTER_ENTRY = r"(?<!`)`{3,}+(?=\s*+\Z)"
_TABLE_RULE = r"[-|:\s]++"


def may_hold_markdown(text: str) -> bool:
    # One character is found many times faster than three.
    return "`" in text or ("~" in text and "~~~" in text) or ("|" in text and "---" in text)


class Markdown:
    """Takes it out of a list's lines, which must come in order. A line with nothing else becomes blank."""

    def __init__(self) -> None:
        self._has_fence = False

    def removed_from(self, line: str) -> str:
        if ("```" in line or "~~~" in line) and (fence := re.match(_FENCE, line)):
            line, self._has_fence = line[fence.end() :] or "\n", True
        if self._has_fence and "```" in line:
            return re.sub(_FENCE_AFTER_ENTRY, "", line)
        return "\n" if "|" in line and "---" in line and re.fullmatch(_TABLE_RULE, line) else line


def pasted_lines(text: str) -> list[str]:
    """Return the lines of a short list that hold something other than Markdown."""
    return list(filter(str.strip, map(Markdown().removed_from, text.splitlines())))
