"""Whole numbers as spreadsheets and exports write them."""

import re

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[,.'’\s]\d{2,3})*[,.'’\s]\d{3}(?:[.,]0{1,2})?", re.ASCII)
_DECIMAL = re.compile(r"\d{1,15}(?:[.,]\d+)?", re.ASCII)
_EXPONENT_FORM = re.compile(r"(\d)(?:[.,](\d{1,20}))?E\+?([01]?\d)", re.ASCII | re.IGNORECASE)


def count_in(cell: str) -> int | None:
    """A count is whole, so 1.234 and 1,234 both mean over a thousand. An estimate's fraction is rounded."""
    text = " ".join(cell[:40].split()).removeprefix("'")
    if text in ("", "-", "–"):
        return 0
    if _GROUPED.fullmatch(text):
        count = int(re.sub(r"[.,]0{1,2}$|\D", "", text))
    elif _DECIMAL.fullmatch(text) or lost_digits(text) == 0:
        count = round(float(text.replace(",", ".")))
    else:
        return None
    return count if count < 10**15 else None


def lost_digits(cell: str) -> int | None:
    """Return how many digits the exponent form leaves out: 2 for 1.23E+04, and None for any other form."""
    found = _EXPONENT_FORM.fullmatch(cell.strip())
    return max(0, int(found[3]) - len(found[2] or "")) if found else None
