"""Bytes to text, in the encodings that editors and spreadsheets save."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass

from kg.errors import DocumentError

_BINARY_STARTS = (b"%PDF-", b"PK\x03\x04", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a")
_CONTROL = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1f]")
_COLOUR_CODE = re.compile("\x1b\\[[0-9;]{0,30}m")
_CHARSET = re.compile(rb"<(?:meta|\?xml)[^<>]{0,200}?(?:charset|encoding) ?= ?[\"']?([\w-]{2,30})", re.IGNORECASE)
_NOT_FOR_FILES = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-7"}
_SAMPLE = 8192


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    """With "\\n" line ends and no byte-order mark."""
    assumed: str | None
    """The encoding that was used, if the content is not Unicode and the user named none."""


def encoding_named(name: str) -> str | None:
    """Python's name for an encoding of text files, or None if there is no such encoding."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        return None
    return None if (known := codecs.lookup(name).name) in _NOT_FOR_FILES else known


def decode(content: bytes, encoding: str | None = None) -> Decoded | None:
    """None if the content is binary. `encoding` is the user's word, which must fit.

    It does not count for content that is plainly Unicode, since a folder or a paper may mix encodings.
    """
    if content.startswith(_BINARY_STARTS):
        return None
    unicode, is_plainly_so = _unicode_form(content)
    stated = None if is_plainly_so else encoding
    assumed = None if unicode or stated else _declared(content) or "cp1252"
    text = content.removeprefix(codecs.BOM_UTF8).decode(stated or unicode or assumed or "", errors="replace")
    # DOS programs end a file with Ctrl-Z, and some exports pad it with zeros.
    text = text.rstrip("\x00\x1a")
    if (content and not text and not is_plainly_so) or _is_binary(text):
        return None
    if stated and "\ufffd" in text:
        _check_fit(content, stated)
    # Text that was saved from a terminal keeps its colour codes.
    text = _COLOUR_CODE.sub("", text).replace("\ufeff", "")
    return Decoded(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n"), assumed)


def self_describing(content: bytes, charset: str | None) -> bytes:
    """The store keeps a download and not its headers, so text in an encoding that a header names becomes UTF-8."""
    name = _legacy_encoding(charset)
    if name and (decoded := decode(content)) and decoded.assumed:
        with suppress(UnicodeDecodeError):
            return content.decode(name).encode("utf-8-sig")
    return content


def _unicode_form(content: bytes) -> tuple[str | None, bool]:
    """The form of Unicode that fits, if any, and whether a byte-order mark or a UTF-8 character shows it."""
    from charset_normalizer import from_bytes  # A question needs no decoding.

    # Offered a rival, the library takes some sound UTF-8 for it. Unmarked UTF-16 is full of zeros, and UTF-8 is not.
    start = content[:_SAMPLE].rstrip(b"\0")
    unmarked = ["utf_16_le", "utf_16_be"] if start.count(0) * 4 > len(start) else ["utf_8"]
    allowed = ["utf_16", "utf_32", *unmarked]
    match = from_bytes(content, cp_isolation=allowed, threshold=1.0, preemptive_behaviour=False).best()
    if match is None:
        return None, False
    return match.encoding, match.bom or (match.encoding == "utf_8" and not content.isascii())


def _declared(content: bytes) -> str | None:
    tag = _CHARSET.search(content[:_SAMPLE])
    return _legacy_encoding(tag[1].decode()) if tag else None


def _legacy_encoding(declared: str | None) -> str | None:
    """None for Unicode, which shows itself, and for Windows-1252 under any of the names that browsers take for it."""
    name = encoding_named(declared) if declared else None
    return None if not name or name.startswith("utf") or name in ("ascii", "iso8859-1", "cp1252") else name


def _check_fit(content: bytes, encoding: str) -> None:
    try:
        content.decode(encoding)
    except UnicodeDecodeError as error:
        # A file that is cut off inside its last character loses only that character.
        if error.end < len(content):
            line = content[: error.start].decode(encoding).count("\n") + 1
            cause = f"the byte 0x{content[error.start]:02X} does not fit --encoding {encoding} ({error.reason})"
            raise DocumentError(cause, f"line {line}") from error


def _is_binary(text: str) -> bool:
    sample = text[:_SAMPLE]
    return "\x00" in text or len(_CONTROL.findall(sample)) * 50 > len(sample)
