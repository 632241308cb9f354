"""The header of a zipped Inspect log. Its samples are never unpacked."""

import re

from kg.errors import DocumentError
from kg.read.limits import LOG_HEADER, LOG_MEMBERS
from kg.read.packed import ZIP, ZIP_DAMAGE, member_content, members_of
from kg.read.text import decode

# A run that is still going has only the second.
_HEADERS = ("header.json", "_journal/start.json")
_FIRST_MEMBER = re.compile(rb"_journal/|header\.json|summaries\.json|reductions\.json|samples/[^/]{1,200}_epoch_\d")
_NAME_OFFSET = 30


def is_archive(content: bytes) -> bool:
    """By the name of its first member, which a cut-off archive still has."""
    return content.startswith(ZIP) and bool(_FIRST_MEMBER.match(content, _NAME_OFFSET))


def header_text(content: bytes) -> str:
    try:
        members = {member.filename: member for member in members_of(content, LOG_MEMBERS)}
        header = next((members[name] for name in _HEADERS if name in members), None)
        if header is None:
            raise DocumentError("the Inspect log has no header.json")
        LOG_HEADER.check(header.file_size, header.filename)
        return decode(member_content(content, header)) or ""
    except ZIP_DAMAGE as error:
        raise DocumentError(f"the Inspect log's archive is cut off or damaged ({error})") from error
