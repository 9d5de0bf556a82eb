"""A result page, rendered and compressed once, with a slot for each visitor's own form token.

Compressing takes twice as long as all the rest of opening a link. So the text around the slots is compressed in
advance, and each token goes between those pieces as it is. Being uncompressed, it also tells a BREACH attack nothing.
"""

import secrets
import struct
import zlib

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_SECRET_LENGTH, get_token
from django.middleware.gzip import re_accepts_gzip

TOKEN_SLOT = secrets.token_hex(16)
"""It stands in a page for the token. It is never sent out, so no file can hold it."""

# Most results are opened once. The usual level takes over twice as long, to make a page a tenth smaller.
_LEVEL = 3
_GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"
_PLAIN_BLOCK_HEADER = struct.pack("<BHH", 0, CSRF_SECRET_LENGTH, CSRF_SECRET_LENGTH ^ 0xFFFF)
# UTF-8 never holds this byte, so no later piece can refer back to the text that stood in for a token.
_STAND_IN = b"\xff" * CSRF_SECRET_LENGTH


class RenderedPage:
    def __init__(self, html: str) -> None:
        self._pieces = html.encode().split(TOKEN_SLOT.encode())
        self._compressed: list[bytes] = []
        self.size = sum(map(len, self._pieces))

    def _compress(self) -> list[bytes]:
        compressor, pieces = zlib.compressobj(_LEVEL, wbits=-zlib.MAX_WBITS), []
        for piece in self._pieces[:-1]:
            pieces.append(compressor.compress(piece) + compressor.flush(zlib.Z_SYNC_FLUSH))
            compressor.compress(_STAND_IN)
            compressor.flush(zlib.Z_SYNC_FLUSH)
        return [*pieces, compressor.compress(self._pieces[-1]) + compressor.flush()]

    def response_for(self, request: HttpRequest) -> HttpResponse:
        if "CSRF_COOKIE" not in request.META:
            get_token(request)
        token = request.META["CSRF_COOKIE"].encode()
        html = token.join(self._pieces)
        if not re_accepts_gzip.search(request.META.get("HTTP_ACCEPT_ENCODING", "")):
            return HttpResponse(html)
        self._compressed = self._compressed or self._compress()
        blocks = (_PLAIN_BLOCK_HEADER + token).join(self._compressed)
        trailer = struct.pack("<II", zlib.crc32(html), len(html))
        return HttpResponse(_GZIP_HEADER + blocks + trailer, headers={"Content-Encoding": "gzip"})
