"""gzip and zip, unpacked no further than a limit, whatever sizes they declare."""

import gzip
import io
import struct
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from kg.errors import DocumentError
from kg.read.limits import Limit

GZIP = b"\x1f\x8b"
ZIP = b"PK\x03\x04"
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)
_GZIP_DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error)
_BEST_RATIO = 1032
"""Deflate packs nothing tighter."""
_STEP = 1 << 18
_INDEX_ENTRY = b"PK\x01\x02"
_LENGTHS = struct.Struct("<26xHH")
_ZSTANDARD = 93


@contextmanager
def gunzipping(content: bytes, limit: Limit) -> Iterator[IO[bytes]]:
    """The content as a stream, through gzip if it is packed."""
    if not content.startswith(GZIP):
        yield io.BytesIO(content)
        return
    check_gunzipped_size(content, limit)
    try:
        yield io.BufferedReader(gzip.GzipFile(fileobj=io.BytesIO(content)))
    except _GZIP_DAMAGE as error:
        raise DocumentError(f"the gzip data is cut off or damaged ({error})") from error


def check_gunzipped_size(content: bytes, limit: Limit) -> None:
    """Unpacking into nothing takes no memory, and a hundredth of the time of reading. Damage is left to the reader."""
    packed = io.BytesIO(content)
    with suppress(*_GZIP_DAMAGE), gzip.GzipFile(fileobj=packed) as stream:
        size = 0
        while size + (len(content) - packed.tell() + _STEP) * _BEST_RATIO > limit.most and (step := stream.read(_STEP)):
            size += len(step)
            limit.check(size)


def members_of(content: bytes, limit: Limit) -> list[zipfile.ZipInfo]:
    """Raises one of `ZIP_DAMAGE` where the index cannot be read."""
    limit.check(content.count(_INDEX_ENTRY))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return archive.infolist()


def member_content(content: bytes, member: zipfile.ZipInfo) -> bytes:
    """No more than its declared size, which the caller checks: `zipfile` unpacks all that is there before it cuts."""
    if member.flag_bits & 1:
        raise zipfile.BadZipFile("it needs a password")
    start = member.header_offset + _LENGTHS.size + sum(_LENGTHS.unpack_from(content, member.header_offset))
    packed, most = memoryview(content)[start : start + member.compress_size], member.file_size + 1
    if member.compress_type == zipfile.ZIP_STORED:
        unpacked = bytes(packed[:most])
    elif member.compress_type == zipfile.ZIP_DEFLATED:
        unpacked = zlib.decompressobj(wbits=-15).decompress(packed, most)
    else:
        unpacked = _seldom_packed(member, bytes(packed), most)
    if len(unpacked) != member.file_size or zlib.crc32(unpacked) != member.CRC:
        raise zipfile.BadZipFile(f"{member.filename} is not what the index says")
    return unpacked


def _seldom_packed(member: zipfile.ZipInfo, packed: bytes, most: int) -> bytes:
    if member.compress_type == zipfile.ZIP_BZIP2:
        import bz2

        return bz2.BZ2Decompressor().decompress(packed, most)
    if member.compress_type != _ZSTANDARD:
        raise zipfile.BadZipFile(f"{member.filename} is packed in a way that kg does not read")
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    try:
        with zstd.ZstdFile(io.BytesIO(packed)) as stream:
            return stream.read(most)
    except zstd.ZstdError as error:
        raise zipfile.BadZipFile(str(error)) from error
