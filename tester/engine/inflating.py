"""Inflates gzip as browsers do: every member, and nothing of what follows the last.

The standard library's reader fails on a trailing newline, and urllib3's passes half a stream without complaint.
"""

import zlib
from collections.abc import Callable
from io import BytesIO
from math import inf

GZIP_START = b"\x1f\x8b"

_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
# Small steps keep the peak near the size of the result: one step inflates to 8 MB at most.
_STEP_BYTES = 8_192


class TooManyMembers(Exception):
    pass


def inflate(read: Callable[[int], bytes], most_bytes: int, most_members: float = inf) -> bytes:
    """Return up to `most_bytes`. Raise EOFError if the stream is cut short, and zlib.error if it is damaged."""
    inflated, members = BytesIO(), 1
    pending, inflater = read(_STEP_BYTES), zlib.decompressobj(_GZIP_OR_ZLIB)
    while pending:
        inflated.write(inflater.decompress(pending, most_bytes - inflated.tell()))
        if inflated.tell() >= most_bytes:
            break
        if inflater.eof:
            pending = inflater.unused_data + read(len(GZIP_START))
            if not pending.startswith(GZIP_START):
                break
            if (members := members + 1) > most_members:
                raise TooManyMembers
            inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
        elif not (pending := read(_STEP_BYTES)):
            raise EOFError
    return inflated.getvalue()
