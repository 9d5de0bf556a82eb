"""Reads an answer's body up to a cap."""

import re
from functools import partial
from io import BytesIO

from urllib3 import BaseHTTPResponse

from tester.engine.inflating import inflate

_CHUNK_BYTES = 1 << 16
_RANGE = re.compile(r"bytes (\d+)-(\d+)/(\d+)")


class UnreadableEncoding(ValueError):
    pass


def read_body(response: BaseHTTPResponse, most: int) -> bytes:
    """Return up to `most` decoded bytes. Raise EOFError if the body ends before it should."""
    named = (
        name.strip().removeprefix("x-") for name in response.headers.get("Content-Encoding", "").lower().split(",")
    )
    # Servers also put charsets and the like in this header.
    encodings = [name for name in named if name in ("gzip", "deflate", "br", "zstd", "compress")]
    if encodings not in ([], ["gzip"], ["deflate"]):
        raise UnreadableEncoding(" and ".join(encodings[:2]))
    body = inflate(partial(_read_raw, response), most) if encodings else _read_raw(response, most)
    part = _RANGE.fullmatch(response.headers.get("Content-Range", ""))
    if response.status == 206 and part and (int(part[1]) > 0 or (int(part[2]) + 1 < int(part[3]) and len(body) < most)):
        raise EOFError
    return body


def _read_raw(response: BaseHTTPResponse, most: int) -> bytes:
    body = BytesIO()  # unlike a bytearray, it gives up 50 MB without a copy
    while (room := most - body.tell()) > 0 and (chunk := response.read(min(room, _CHUNK_BYTES), decode_content=False)):
        body.write(chunk)
    return body.getvalue()
