"""The text files of a tar, gzip or zip archive, read in memory and never written to disk."""

import io
import posixpath
import re
import struct
import tarfile
import zipfile
import zlib
from dataclasses import dataclass, field

from kg.read.compression import GZIP, ZIP, ZIP_DAMAGE, check_gunzipped_size, member_content, members_of
from kg.read.limits import ARCHIVE_NESTING, LATEX_TEXT, MEMBERS, UNPACKED, Tally
from kg.records import Notice

_ZIP_HEADER = struct.Struct("<8xH8xI4xHH")
_STEP = 1 << 14
_NOT_SOURCE = re.compile(r"\.(?:png|jpe?g|pdf|eps|ps|gif|svg|tiff?|mp4|zip|gz|ttf|otf|bst|npy|pt)$", re.IGNORECASE)
_INNER_ARCHIVE = re.compile(r"\.(?:zip|tar|tgz|gz|zst|xz|bz2)$", re.IGNORECASE)
_DAMAGE = (tarfile.TarError, *ZIP_DAMAGE)


@dataclass
class Archive:
    files: dict[str, bytes] = field(default_factory=dict)
    """A single gzipped file has the name ""."""
    notices: list[Notice] = field(default_factory=list)
    holds_archive: bool = False
    _is_broken: bool = False
    _members: Tally = field(default_factory=lambda: Tally(MEMBERS))
    _size: Tally = field(default_factory=lambda: Tally(UNPACKED))

    def refuse(self, message: str, locator: str | None = None) -> None:
        self.notices.append(Notice(message, locator, refused=True))

    def break_off(self, message: str) -> None:
        """Only the first cause is told, since a cut-off gzip also holds a cut-off tar."""
        if not self._is_broken:
            self.refuse(message)
        self._is_broken = True

    def count(self, name: str, size: int) -> None:
        self._members.add(1)
        self._size.add(max(size, 0))
        self.holds_archive = self.holds_archive or _INNER_ARCHIVE.search(name) is not None

    def admits(self, name: str, size: int, is_link: bool) -> bool:
        if re.match(r"[/\\]|[A-Za-z]:", name) or ".." in re.split(r"[/\\]", name):
            self.refuse("This member is not read: its path leads outside the archive", name)
        elif is_link:
            self.refuse("This member is not read: it is a link", name)
        elif _NOT_SOURCE.search(name) or posixpath.basename(name).startswith("._"):
            return False
        elif size <= LATEX_TEXT.most:
            return True
        elif name.endswith(".tex"):
            self.refuse(f"This member is not read: it is past {LATEX_TEXT}", name)
        return False


def is_archive(content: bytes) -> bool:
    return content.startswith((GZIP, ZIP)) or _is_tar(content)


def unpack(content: bytes) -> Archive:
    archive = Archive()
    is_zipped = content.startswith(GZIP)
    content = _gunzip(content, archive) if is_zipped else content
    try:
        if _is_tar(content):
            _untar(content, archive)
        elif is_zipped:
            archive.holds_archive = is_archive(content)
            # Four bytes make a character at most, and what is longer is not worth decoding.
            LATEX_TEXT.check(len(content) // 4 if b"\\begin" in content else 0)
            archive.files[""] = content if len(content) // 4 <= LATEX_TEXT.most else b""
        else:
            _unzip(content, archive)
    except _DAMAGE as error:
        archive.break_off(f"The archive is cut off or damaged ({error}), so only a part of it is read")
    if archive.holds_archive and not any(path.lower().endswith(".tex") for path in archive.files):
        raise ARCHIVE_NESTING.error()
    return archive


def _is_tar(content: bytes) -> bool:
    return content[257:262] == b"ustar" and b"\0" in content[:257]


def _gunzip(content: bytes, archive: Archive) -> bytes:
    check_gunzipped_size(content, UNPACKED)
    unpacked = io.BytesIO()
    inflater = zlib.decompressobj(wbits=31)
    try:
        for start in range(0, len(content), _STEP):
            unpacked.write(inflater.decompress(content[start : start + _STEP]))
            if inflater.eof:
                break
        else:
            archive.break_off("The archive is cut off, so only its start is read")
    except zlib.error as error:
        archive.break_off(f"The archive is damaged ({error}), so only its start is read")
    return unpacked.getvalue()


def _untar(content: bytes, archive: Archive) -> None:
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as tar:
        for member in tar:
            archive.count(member.name, member.size)
            if not member.isdir() and archive.admits(member.name, member.size, not member.isfile()):
                start = member.offset_data
                archive.files[posixpath.normpath(member.name)] = content[start : start + member.size]
        if not content.startswith(bytes(tarfile.BLOCKSIZE), tar.offset):
            raise EOFError("it has no end mark")


def _salvage_zip(content: bytes, archive: Archive) -> None:
    """A zip that is cut off has lost its index, but each member still starts with a header of its own."""
    start = 0
    while (start := content.find(ZIP, start)) >= 0 and start + _ZIP_HEADER.size <= len(content):
        method, size, name_length, extra_length = _ZIP_HEADER.unpack_from(content, start)
        start += _ZIP_HEADER.size
        name = content[start : start + name_length].decode(errors="replace")
        start += name_length + extra_length
        member = b""
        if name.endswith((".tex", ".sty", ".bbl", ".bib")) and archive.admits(name, size, is_link=False):
            packed = memoryview(content)[start : start + (size or LATEX_TEXT.most)]
            member = (
                zlib.decompressobj(wbits=-15).decompress(packed, LATEX_TEXT.most) if method else bytes(packed[:size])
            )
            archive.files[posixpath.normpath(name)] = member
        archive.count(name, len(member))
        start += size


def _unzip(content: bytes, archive: Archive) -> None:
    if not zipfile.is_zipfile(io.BytesIO(content)):
        archive.break_off("The archive is cut off, so only its start is read")
        _salvage_zip(content, archive)
        return
    members = members_of(content, MEMBERS)
    archive.holds_archive = any(_INNER_ARCHIVE.search(member.filename) for member in members)
    if not any(member.filename.lower().endswith(".tex") for member in members):
        return
    for member in members:
        archive.count(member.filename, member.file_size)
        is_link = member.external_attr >> 28 == 0o12
        if member.filename.endswith("/") or not archive.admits(member.filename, member.file_size, is_link):
            continue
        try:
            archive.files[posixpath.normpath(member.filename.replace("\\", "/"))] = member_content(content, member)
        except _DAMAGE as error:
            archive.refuse(f"This member is not read: it is damaged or encrypted ({error})", member.filename)
