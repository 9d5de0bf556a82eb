"""A result's facts and files as sealed bytes, and back. Every format is packed in this way.

Live files are public and often the same, so each is a blob that results share, sealed under its own digest. Given text
is never shared, since anyone who could guess a draft could then confirm the guess.
"""

import re
import zlib
from collections.abc import Mapping
from functools import lru_cache

import msgspec

from tester.results.sealing import id_hash, seal, unseal

Files = dict[str, bytes]
"""Each is keyed by its SHA-256, in hexadecimal."""

# In every format, a live file is the `data` of a source that has a `retrieval`. Text that a visitor gave cannot look
# like this, since JSON escapes its quotes. Parsing the facts to find them would take half a second for a large log.
_LIVE_FILE = re.compile(rb'"data": \{"\$blob": "([0-9a-f]{64})"\}, "retrieval": \{')


def pack(result_id: str, facts: bytes, files: Files) -> tuple[bytes, dict[str, bytes]]:
    """Return what the result's own row holds, and its blobs by their row's id."""
    live = sorted({digest.decode() for digest in _LIVE_FILE.findall(facts)})
    given = {digest: data for digest, data in files.items() if digest not in live}
    blobs = dict(_blob(digest, files[digest]) for digest in live)
    return seal(result_id, zlib.compress(msgspec.msgpack.encode((facts, given, live)))), blobs


@lru_cache(maxsize=8)
def _blob(digest: str, data: bytes) -> tuple[str, bytes]:
    """People try one URL after another on a file, and compressing it takes longer than testing them."""
    return id_hash(digest), seal(digest, zlib.compress(data))


def unpack(result_id: str, sealed: bytes, blobs: Mapping[str, bytes]) -> tuple[bytes, Files]:
    facts, given, live = msgspec.msgpack.decode(zlib.decompress(unseal(result_id, sealed)))
    return facts, given | {digest: zlib.decompress(unseal(digest, blobs[id_hash(digest)])) for digest in live}


def unpacked_size(facts: bytes, files: Files) -> int:
    return len(facts) + sum(map(len, files.values()))
