"""A page from top to bottom: its headings, tabs, paragraphs and tables."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

from kg.read.html.content import BLOCKS, FOOTNOTE, Content, Walk, attribute, line_of_text
from kg.read.html.source import CUT_OFF, LATEX, LINE, check_nesting
from kg.read.html.tables import is_cut_off, is_layout, locator_of, rows_of
from kg.read.latex.embedded import embedded_tables
from kg.read.limits import CELLS, Tally
from kg.read.outline import NOTE, Outline
from kg.read.pasted import add_drawn_tables
from kg.read.spans import prose_text
from kg.records import Notice

_POINTERS = ("aria-controls", "data-target", "data-bs-target", "data-tab", "data-table")
_CONTROLS = ", ".join(f"[{name}]" for name in (*_POINTERS, "onclick")) + ', [class*="tab"] a[href^="#"], a[role="tab"]'
_QUOTED = re.compile(r"['\"]#?([\w-]{1,80})['\"]")
_HEADING = re.compile(r"h[1-6]")
_TABLES = f"table, [{LATEX}]"
_PANEL_LEVEL = 7
"""A tab's name or a <summary> stands under every heading before it."""
_MOST_SHARED_CAPTIONS = 4
_SCRIPTED = re.compile(r"leaderboard|(?:^|[-_])table(?:$|[-_])|[a-z]Table$")
_FILLED_BY_SCRIPT = "a script fills this table when the page is shown; save the page from a browser, or ingest its data"


def _tab_names(tree: LexborHTMLParser) -> dict[int, str]:
    """By the `mem_id` of each panel."""
    by_id = {attribute(node, "id"): node for node in tree.css("[id]")}
    names = {}
    for control in tree.css(_CONTROLS):
        targets = Counter(target for target in _targets(control) if target and target in by_id)
        if len(targets) == 1 and control.tag not in ("th", "td") and control.css_first("table") is None:
            names[by_id[next(iter(targets))].mem_id] = line_of_text(control)
    for panel in tree.css('[role="tabpanel"][aria-labelledby]'):
        if (label := by_id.get(attribute(panel, "aria-labelledby"))) is not None:
            names[panel.mem_id] = line_of_text(label)
    return names


def _targets(control: LexborNode) -> list[str]:
    named = [attribute(control, name).removeprefix("#") for name in (*_POINTERS, "href")]
    is_sorter = "sort" in attribute(control, "onclick").lower()
    return named + ([] if is_sorter else _QUOTED.findall(attribute(control, "onclick")))


def parse(source: str) -> LexborHTMLParser:
    check_nesting(source)
    # A tag that is cut in half would swallow the element that marks the end.
    whole = source[: source.rfind("<")] if source.rfind("<") > source.rfind(">") else source
    return LexborHTMLParser(f"{whole}<template {CUT_OFF}></template>")


def outline_of(tree: LexborHTMLParser) -> Outline:
    page = _Page(tree)
    if tree.body is not None:
        page.read(tree.body)
    return page.outline


class _Page:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self.outline = Outline()
        self._tabs = _tab_names(tree)
        self._has_script = tree.css_first("script") is not None
        self._content = Content()
        self._places = Tally(CELLS)
        self._figures: dict[int, dict[int, str]] = {}
        self._panels: list[tuple[int, list[tuple[int, str]]]] = []
        """The open tabs and <details>, each with the headings that hold again after it."""

    def read(self, body: LexborNode) -> None:
        walk = Walk(body)
        for node, is_entered in walk:
            if node.tag in BLOCKS or node.tag in ("td", "th"):
                self._end_paragraph()
            if not is_entered:
                self._leave(node)
            elif node.tag != "-text" and self._takes_whole(node):
                walk.skip()
            else:
                self._enter(node, walk)
        self._end_paragraph()

    def _enter(self, node: LexborNode, walk: Walk) -> None:
        if node.tag == "details" or node.mem_id in self._tabs:
            self._panels.append((node.mem_id, self.outline.headings))
            self._add_panel_name(self._tabs.get(node.mem_id, ""))
        self._content.enter(node, walk)

    def _leave(self, node: LexborNode) -> None:
        self._content.leave(node)
        if self._panels and self._panels[-1][0] == node.mem_id:
            self.outline.headings = self._panels.pop()[1]

    def _add_panel_name(self, name: str) -> None:
        self.outline.add_heading(_PANEL_LEVEL + len(self._panels), name)

    def _takes_whole(self, node: LexborNode) -> bool:
        tag = node.tag or ""
        if tag == "table" and not is_layout(node):
            self._add_table(node)
        elif _HEADING.fullmatch(tag) and node.css_first("table") is None:
            self._add_heading(int(tag[1]), line_of_text(node))
        elif tag == "summary" and node.css_first("table") is None:
            self._add_panel_name(line_of_text(node))
        elif tag == "pre" and LATEX in node.attributes:
            self._add_latex_tables(node)
        elif tag == "pre":
            add_drawn_tables(self.outline, node.text(), int(attribute(node, LINE) or 1))
        elif tag == "p" and FOOTNOTE in node.attributes:
            self.outline.footnotes[attribute(node, FOOTNOTE)] = line_of_text(node)
        elif tag == "div" and self._has_script and _is_placeholder(node):
            self.outline.notices.append(Notice(_FILLED_BY_SCRIPT, f"element #{attribute(node, 'id')}"))
        else:
            return tag == "figcaption" and node.parent is not None and node.parent.css_first(_TABLES) is not None
        return True

    def _add_heading(self, level: int, text: str) -> None:
        """A heading inside a tab does not end the tab's name."""
        name = self.outline.headings[-1] if self._panels and self.outline.headings else None
        is_inside = name is not None and name[0] > _PANEL_LEVEL
        self.outline.add_heading(level + 10 * _PANEL_LEVEL * len(self._panels) if is_inside else level, text)

    def _end_paragraph(self) -> None:
        if not self._content.spans:
            return
        paragraphs: list[list[str]] = []
        for line in prose_text(self._content.spans).split("\n"):
            if not paragraphs or NOTE.match(line) or re.match(r"(?:\d{1,2}|[a-z]) ", line):
                paragraphs.append([])
            paragraphs[-1].append(line)
        for lines in paragraphs:
            self.outline.add_paragraph(" ".join(lines))
        self._content.spans.clear()

    def _add_table(self, table: LexborNode) -> None:
        locator = locator_of(table)
        rows = rows_of(table, self._places)
        if is_cut_off(table):
            message = "the table is cut off: it has no </table>, and a row that is not complete is left out"
            self.outline.notices.append(Notice(message, locator, refused=True))
        elif self._has_script and (len(rows) < 2 or all(row.is_header for row in rows)):
            self.outline.notices.append(Notice(_FILLED_BY_SCRIPT, locator))
        if rows:
            headings = self.outline.headings
            self._add_panel_name(self._tabs.get(table.mem_id, ""))
            self.outline.add_table(rows, locator, self._caption_of(table))
            self.outline.headings = headings

    def _add_latex_tables(self, node: LexborNode) -> None:
        line, caption = int(attribute(node, LINE) or 1), self._caption_of(node)
        for table in embedded_tables(node.text(), line, self._places, self.outline.notices):
            self.outline.add_table(table.rows, table.locator, " ".join(filter(None, (caption, table.caption))) or None)
            for note in table.below:
                self.outline.add_paragraph(note)

    def _caption_of(self, table: LexborNode) -> str | None:
        """Its own caption, after those of the figures that hold it."""
        captions = [line_of_text(child) for child in table.iter() if child.tag == "caption"]
        part = table
        while (holder := part.parent) is not None:
            if holder.tag == "figure":
                captions.insert(0, self._captions_in(holder)[part.mem_id])
            part = holder
        return " ".join(filter(None, captions)) or None

    def _captions_in(self, figure: LexborNode) -> dict[int, str]:
        if figure.mem_id not in self._figures:
            self._figures[figure.mem_id] = _captions_of_parts(figure)
        return self._figures[figure.mem_id]


def _is_placeholder(node: LexborNode) -> bool:
    return bool(_SCRIPTED.search(attribute(node, "id"))) and not (node.inner_html or "").strip()


def _captions_of_parts(figure: LexborNode) -> dict[int, str]:
    """A few captions speak of the whole figure. Each of many speaks of what stands on one side of it."""
    parts = list(figure.iter())
    texts = {part.mem_id: line_of_text(part) for part in parts if part.tag == "figcaption"}
    if len(texts) <= _MOST_SHARED_CAPTIONS:
        return dict.fromkeys((part.mem_id for part in parts), " ".join(texts.values()))
    captions, caption = {}, ""
    for part in reversed(parts) if parts[-1].mem_id in texts else parts:
        captions[part.mem_id] = caption = texts.get(part.mem_id, caption)
    return captions
