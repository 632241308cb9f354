"""What a workbook would cost to load, told from its XML before openpyxl sees it."""

import re

from openpyxl.utils import range_boundaries

from kg.read.limits import CELLS, ELEMENTS, MEMBERS, Tally
from kg.read.packed import member_content, members_of
from kg.read.xml_limits import check_xml

_FORMULA = re.compile(rb"<(?:\w{1,20}:)?f[\s>/]")
_FILLING_RANGES = ("mergeCell", "hyperlink", "comment")
"""openpyxl makes an object for each place of their ranges."""
_LAST_COLUMN, _LAST_ROW = 1 << 14, 1 << 20


def has_formulas_within_limits(content: bytes) -> bool:
    """Whether the workbook has a formula. Raises LimitError for one that is too large."""
    stored, covered, elements = Tally(CELLS), Tally(CELLS), Tally(ELEMENTS)

    def visit(name: str, attributes: dict[str, str]) -> None:
        if "ref" in attributes and name.rpartition(":")[2] in _FILLING_RANGES:
            covered.add(_places(attributes["ref"]))

    has_formulas = False
    for member in members_of(content, MEMBERS):
        part = member_content(content, member)
        if "worksheets/" in member.filename:
            stored.add(sum(map(part.count, (b"<c ", b"<c>", b":c "))))
            has_formulas = has_formulas or _FORMULA.search(part) is not None
        if b"<" in part[:8]:
            check_xml([part], elements, visit)
    return has_formulas


def _places(reference: str) -> int:
    left, top, right, bottom = range_boundaries(reference.rpartition("!")[2])
    return (abs((right or _LAST_COLUMN) - (left or 1)) + 1) * (abs((bottom or _LAST_ROW) - (top or 1)) + 1)
