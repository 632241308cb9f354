"""A <table> as rows of cells, with each spanning cell in all its places."""

import re
import sys

from selectolax.lexbor import LexborNode

from kg.read.html.content import attribute, content_of
from kg.read.html.source import CUT_OFF, LINE, without_lines
from kg.read.limits import CELLS, COLUMNS, Tally
from kg.read.lines import squeeze
from kg.read.spans import cell_text
from kg.read.table import Cell, Row

WRITTEN = "data-kg-written"
_WIDEST_SPAN = 1000
_SORT_SIGNS = re.compile(r"[⇅↕⇵⬍]\ufe0f?|▲ ?▼|▼ ?▲|↑ ?↓|↓ ?↑")
_OWN_ATTRIBUTES = {LINE, WRITTEN}
_NOT_BARE = re.compile(r"[$\\&<>\xa0]")
"""What may begin a formula, and what is written as an entity."""
_RULE = re.compile(r"border-top: ?[1-9]|ltx_border_t")


def locator_of(node: LexborNode) -> str:
    """An element that the parser supplies has the line of the first one inside it."""
    placed = node if LINE in node.attributes else node.css_first(f"[{LINE}]")
    return f"line {attribute(placed, LINE) if placed else 1}"


def is_cut_off(node: LexborNode) -> bool:
    return node.css_first(f"[{CUT_OFF}]") is not None


def row_nodes(table: LexborNode) -> list[LexborNode]:
    sections = sorted(_children(table, "thead", "tbody", "tfoot"), key=lambda section: section.tag == "tfoot")
    return [row for section in sections for row in _children(section, "tr")]


def is_layout(table: LexborNode) -> bool:
    """Whether it only arranges other things. A one-column table inside a cell is no more than line breaks."""
    if attribute(table, "role") == "presentation" or "ltx_eqn_table" in attribute(table, "class"):
        return True
    inner = (each for each in table.css("table") if each.mem_id != table.mem_id)
    return any(_is_grid(each) for each in inner) or (_width(table) == 1 and table.css_first("th") is None)


def _is_grid(table: LexborNode) -> bool:
    return len(row_nodes(table)) > 1 and _width(table) > 1


def _width(table: LexborNode) -> int:
    return max((len(_children(row, "td", "th")) for row in row_nodes(table)), default=0)


def rows_of(table: LexborNode, places: Tally) -> tuple[Row, ...]:
    nodes = row_nodes(table)
    if nodes and is_cut_off(nodes[-1]):
        nodes.pop()
    rows: list[Row] = []
    hanging: dict[int, tuple[Cell, int]] = {}
    section = None
    for node in nodes:
        own = _children(node, "td", "th")
        parent = node.parent or table
        starts_section = section not in (None, parent.mem_id)
        section = parent.mem_id
        if starts_section:
            hanging = {}
        is_header = parent.tag == "thead" or all(cell.tag == "th" for cell in own)
        locator = locator_of(node)
        cells = _placed(own, hanging, is_header, locator)
        places.add(len(cells), locator)
        if own:
            has_rule = any(_RULE.search(attribute(each, "style") + attribute(each, "class")) for each in (node, own[0]))
            is_header = is_header and (not rows or rows[-1].is_header)
            rows.append(Row(tuple(cells), locator, is_header, starts_section or has_rule))
    return tuple(_within_width(rows))


def _placed(own: list[LexborNode], hanging: dict[int, tuple[Cell, int]], is_header: bool, locator: str) -> list[Cell]:
    """`hanging` has the cells from above by column, each with the number of rows that it still covers."""
    cells: list[Cell] = []
    above = {column: cell for column, (cell, _) in hanging.items()}
    for column, (cell, left) in list(hanging.items()):
        hanging[column] = (cell, left - 1)
        if left == 1:
            del hanging[column]
    for node in own:
        while len(cells) in above:
            cells.append(above[len(cells)])
        if not is_header and (bare := _bare_cell(node)):
            cells.append(bare)
            continue
        cell = _cell(node, is_header)
        height = _span(node, "rowspan", zero=CELLS.most)
        for _ in range(min(_span(node, "colspan", zero=1), _WIDEST_SPAN)):
            if height > 1:
                hanging[len(cells)] = (cell, height - 1)
            cells.append(cell)
        COLUMNS.check(len(cells), locator)
    while len(cells) in above:
        cells.append(above[len(cells)])
    return cells


def _within_width(rows: list[Row]) -> list[Row]:
    """A cell that fills its row often claims more columns than there are, as with colspan="100%"."""
    width = max((len(row.cells) for row in rows if row.cells[0] is not row.cells[-1]), default=None)
    return [
        Row(row.cells[:width], row.locator, row.is_header, row.rule_above) if row.cells[0] is row.cells[-1] else row
        for row in rows
    ]


def _span(node: LexborNode, name: str, zero: int) -> int:
    digits = re.match(r"\s*([0-9]{1,7})", attribute(node, name))
    return (int(digits[1]) or zero) if digits else 1


def _bare_cell(node: LexborNode) -> Cell | None:
    """What `_cell` gives for plain text without a style or a span, as most cells are, in a fifth of the time."""
    attributes, child = node.attributes, node.child
    if child is None or child.next is not None or child.tag != "-text" or not attributes.keys() <= _OWN_ATTRIBUTES:
        return None
    raw, line = child.text_content or "", attributes.get(LINE)
    if not line or _NOT_BARE.search(raw):
        return None
    text, written = squeeze(raw), attributes.get(WRITTEN)
    return Cell(text, sys.intern(f"line {line}"), written if written and written != text else text)


def _cell(node: LexborNode, is_header: bool) -> Cell:
    content = content_of(node)
    plain = cell_text(content.spans)
    text = _SORT_SIGNS.sub("", plain.text).strip() if is_header else plain.text
    written = node.attributes.get(WRITTEN) or squeeze(without_lines(node.inner_html or ""))
    return Cell(
        text or squeeze(" ".join(content.image_names)),
        locator_of(node),
        written,
        plain.is_bold,
        plain.marks,
        tuple(content.links),
        (*content.citations, *plain.citations),
    )


def _children(node: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in node.iter() if child.tag in tags]
