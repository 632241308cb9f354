"""Excel workbooks."""

from kg.errors import DocumentError
from kg.read.compression import ZIP, ZIP_DAMAGE, members_of
from kg.read.document import Document
from kg.read.limits import MEMBERS, UNPACKED
from kg.read.table import Reading

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_OPEN_DOCUMENT = b"mimetypeapplication/vnd.oasis.opendocument.spreadsheet"
_EXTENSIONS = (".xlsx", ".xlsm", ".xls")


def recognises(document: Document) -> bool:
    """Also the spreadsheets that it cannot read, so that the user learns what to do with them."""
    content, is_named = document.content, document.name.lower().endswith(_EXTENSIONS)
    if content.startswith(_COMPOUND_FILE):
        return is_named or "Workbook".encode("utf-16-le") in content
    has_parts = b"xl/workbook." in content or b"xl/worksheets/" in content or _OPEN_DOCUMENT in content[:100]
    return content.startswith(ZIP) and (is_named or has_parts)


def read(document: Document) -> Reading:
    from kg.read.xlsx.workbook import read_workbook

    _check_container(document.content)
    return read_workbook(document.content)


def _check_container(content: bytes) -> None:
    if content.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise DocumentError("the workbook is encrypted; save a copy without a password")
        raise DocumentError("this is an old .xls workbook; save it as .xlsx")
    try:
        parts = members_of(content, MEMBERS)
    except ZIP_DAMAGE as error:
        raise DocumentError("the workbook is cut off or damaged: its list of parts cannot be read") from error
    if _OPEN_DOCUMENT in content[:100] or any(part.filename == "xl/workbook.bin" for part in parts):
        raise DocumentError("this is an .ods or .xlsb workbook; save it as .xlsx")
    if any(part.flag_bits & 1 for part in parts):
        raise DocumentError("the workbook is encrypted; save a copy without a password")
    UNPACKED.check(sum(part.file_size for part in parts))
