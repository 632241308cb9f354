"""Block rules for markdown-it: tables that keep all their cells, HTML and LaTeX tables, and footnotes."""

import re
from html import escape

from markdown_it.rules_block import StateBlock

from kg.read.html.content import FOOTNOTE
from kg.read.html.source import LATEX, LINE, with_lines
from kg.read.html.tables import WRITTEN
from kg.read.inline import is_bullet
from kg.read.limits import LATEX_TEXT, MARKDOWN_NESTING
from kg.read.outline import CAPTION, Outline
from kg.read.pasted import add_drawn_tables
from kg.read.pipe_table import is_rule, split_at_pipes
from kg.records import Notice

_PLAIN = re.compile(r"[\w .,%()/@+±-]*+(?<!_)")
_TABLE_TAG = re.compile(r"<(/?)table(?=[\s>]|$)", re.IGNORECASE)
_STRUCTURE = re.compile(r"(<!--.{0,5000}?-->|</?(?:table|thead|tbody|tfoot|tr|td|th|caption)\b[^<>]*+>)", re.I | re.S)
_HAS_MARKDOWN = re.compile(r"\*\*|\]\(|\]\[|\[\^|`|\\[*_|]")
_RAW = re.compile(r"<!--|<(script|style|pre)[\s>]", re.IGNORECASE)
_DEFINITION = re.compile(r"\[\^([^\]\s]{1,50})\]:")
_GRID_TOP = re.compile(r"\+[-=]{3,}+\+|[┌┏╒╔╭][─━═]")
_LATEX_TABLE = re.compile(r"(?:\$\$ ?)?\\begin\{((?:table|tabular[xy]?|longtable)\*?)\}")
_GAP = re.compile(r"  |\t| \| ")
_HEADING = re.compile(r"#{1,6} ")
_BLOCK_START = re.compile(r"#{1,6} [^|]|```|~~~|>|</?(?:div|details|table|p)\b")


def _line(state: StateBlock, index: int) -> str:
    return state.src[state.bMarks[index] + state.tShift[index] : state.eMarks[index]].rstrip()


def _number(state: StateBlock, index: int) -> int:
    return int(state.env["first_line"]) + index


def _emit(state: StateBlock, html: str, end: int) -> bool:
    state.push("html_block", "", 0).content = html
    state.line = end
    return True


def _emit_inline(state: StateBlock, opening: str, text: str, closing: str) -> None:
    if _PLAIN.fullmatch(text):
        state.push("html_block", "", 0).content = opening + text + closing
        return
    state.push("html_block", "", 0).content = opening
    inline = state.push("inline", "", 0)
    inline.content, inline.children = text, []
    state.push("html_block", "", 0).content = closing


def too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.level <= MARKDOWN_NESTING.most:
        return False
    message = f"the line is not read: it is past {MARKDOWN_NESTING}"
    state.env["notices"].append(Notice(message, f"line {_number(state, start)}", refused=True))
    return _emit(state, "", start + 1)


def pipe_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    first = _line(state, start)
    if "|" not in first or start + 1 >= end or _BLOCK_START.match(first):
        return False
    second = _line(state, start + 1)
    if not second and start + 2 < end and is_rule(_line(state, start + 2)):
        second = _line(state, start + 2)
    is_fenced_in = first.startswith("|") and second.startswith("|")
    if not is_fenced_in and not is_rule(second):
        return False
    if silent:
        return True
    indices = _table_lines(state, start, end)
    rule = next((index for index in indices[:4] if is_rule(_line(state, index))), start)
    width = len(split_at_pipes(first)) if rule > start else 0
    _emit(state, f'<table {LINE}="{_number(state, start)}">', start)
    for index in indices:
        text = _line(state, index)
        if is_rule(text) and (index == rule or "--" in text):
            _emit(state, "<tbody>", index)
        elif _is_cut_off(state, index, first):
            state.env["notices"].append(Notice("the row is cut off", f"line {_number(state, index)}", refused=True))
        else:
            _emit_row(state, index, "th" if index < rule else "td", width)
    return _emit(state, "</table>", indices[-1] + 1)


def _table_lines(state: StateBlock, start: int, end: int) -> list[int]:
    """Blank lines do not end a table whose rows go on after them without a new header."""
    indices = [start]
    for index in range(start + 1, end):
        text = _line(state, index)
        if not text or (text.startswith("<!--") and text.endswith("-->")):
            continue
        if "|" not in text or state.sCount[index] < state.blkIndent or _BLOCK_START.match(text):
            break
        if index > indices[-1] + 1 and not is_rule(text):
            has_own_rule = index + 1 < end and is_rule(_line(state, index + 1))
            if has_own_rule or len(split_at_pipes(text)) != len(split_at_pipes(_line(state, start))):
                break
        indices.append(index)
    return indices


def _is_cut_off(state: StateBlock, index: int, header: str) -> bool:
    """The file ends in the middle of the row: no last pipe as in the rows above, and no line end."""
    is_last = state.eMarks[index] >= len(state.src)
    others_are_closed = header.endswith("|") and _line(state, index - 1).endswith("|")
    return is_last and others_are_closed and not _line(state, index).endswith("|")


def _emit_row(state: StateBlock, index: int, tag: str, width: int) -> None:
    place = f'{LINE}="{_number(state, index)}"'
    cells = split_at_pipes(_line(state, index))
    if len(cells) < width and any(sign.isdigit() for cell in cells[1:] for sign in cell):
        message = f"the row has {len(cells)} cells where the header has {width}, so its last are taken to be empty"
        state.env["notices"].append(Notice(message, f"line {_number(state, index)}"))
    # A row without markup is one token, where each of its cells would be one or three.
    are_plain = all(map(_PLAIN.fullmatch, cells))
    whole = (f'<{tag} {place} {WRITTEN}="{text}">{text}</{tag}>' for text in cells if are_plain)
    _emit(state, f"<tr {place}>{''.join(whole)}", index)
    for written in () if are_plain else cells:
        opening = f'<{tag} {place} {WRITTEN}="{escape(written)}">'
        _emit_inline(state, opening, written.replace("\\|", "|"), f"</{tag}>")
    if len(cells) < width:
        _emit(state, f'<{tag} {place} colspan="{width - len(cells)}"></{tag}>', index)


def html_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """All of it, though Markdown would end the HTML at the first blank line."""
    first = _line(state, start)
    opening = _TABLE_TAG.search(first)
    if not opening or opening[1] or not first.startswith("<"):
        return False
    if silent:
        return True
    depth, stop = 0, start
    while stop < end and (depth > 0 or stop == start):
        if state.env.get("has_unclosed_table") and _HEADING.match(_line(state, stop)):
            break
        depth += sum(-1 if closing else 1 for closing in _TABLE_TAG.findall(_line(state, stop)))
        stop += 1
    if depth > 0:
        state.env["has_unclosed_table"] = True
        # A forgotten </table> does not take the next sections with it.
        stop = next((index for index in range(start, end) if _HEADING.match(_line(state, index))), end)
    source = "\n".join(_line(state, index) for index in range(start, stop))
    html = _with_markdown(state, source, _number(state, start))
    return _emit(state, html + ("</table>" * depth if stop < end else ""), stop)


def _with_markdown(state: StateBlock, source: str, line: int) -> str:
    pieces = []
    for index, piece in enumerate(_STRUCTURE.split(source)):
        if index % 2:
            pieces.append(with_lines(piece, line))
        elif "\n\n" in piece.strip() or ("|" in piece and any(map(is_rule, piece.split("\n")))):
            is_nested = _TABLE_TAG.search(piece)
            pieces.append(piece if is_nested else state.md.render(piece, {**state.env, "first_line": line}))
        else:
            pieces.append(state.md.renderInline(piece, state.env) if _HAS_MARKDOWN.search(piece) else piece)
        line += piece.count("\n")
    return "".join(pieces)


def latex_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Bare or between "$$", with the caption that Nougat puts directly after it."""
    is_formula = _line(state, start) == "$$" and start + 1 < end
    opening = _LATEX_TABLE.match(_line(state, start + is_formula))
    if not opening or silent:
        return bool(opening)
    depth, stop, closing = 0, start + is_formula, f"\\end{{{opening[1]}}}"
    # A table that is never closed does not take the next sections with it.
    while stop < end and not _HEADING.match(text := _line(state, stop)):
        depth += text.count(f"\\begin{{{opening[1]}}}") - text.count(closing)
        stop += 1
        if depth <= 0:
            break
    source = "\n".join(_line(state, index) for index in range(start, stop))
    LATEX_TEXT.check(len(source), f"line {_number(state, start)}")
    stop += stop < end and is_formula and _line(state, stop) == "$$"
    after = source.rpartition(closing)[2].strip(" $") if depth <= 0 else ""
    source = source.removesuffix(after)
    if not after and stop < end and CAPTION.match(_line(state, stop)):
        after, stop = _line(state, stop), stop + 1
    _emit(state, f'<figure><pre {LATEX} {LINE}="{_number(state, start)}">{escape(source)}</pre>', stop)
    tag = "figcaption" if CAPTION.match(after) else "div"
    _emit_inline(state, f"<{tag}>", after, f"</{tag}>")
    return _emit(state, "</figure>", stop)


def raw_html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Comments, scripts, styles and <pre>. Markdown goes on inside any other element."""
    opening = _RAW.match(_line(state, start))
    if not opening or silent:
        return bool(opening)
    closing = f"</{opening[1].lower()}" if opening[1] else "-->"
    last = next((index for index in range(start, end) if closing in _line(state, index).lower()), None)
    if last is None:
        message = f"{opening[0].strip()} is never closed, so nothing after it is read"
        state.env["notices"].append(Notice(message, f"line {_number(state, start)}", refused=True))
        return _emit(state, "", end)
    source = state.getLines(start, last + 1, state.blkIndent, True)
    return _emit(state, with_lines(source, _number(state, start)), last + 1)


def drawn_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A grid of "+---+" or of box-drawing characters, outside a code fence."""
    if not _GRID_TOP.match(_line(state, start)):
        return False
    if silent:
        return True
    return _emit_preformatted(state, start, _paragraph_end(state, start, end))


def typed_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Columns set apart by tabs, spaces, or bars with no rule, outside a code fence."""
    if not _GAP.search(_line(state, start)) or _line(state, start).startswith("<"):
        return False
    stop = _paragraph_end(state, start, end)
    trial = Outline()
    add_drawn_tables(trial, state.getLines(start, stop, state.blkIndent, True), 1)
    return bool(trial.reading("text").tables) and (silent or _emit_preformatted(state, start, stop))


def _paragraph_end(state: StateBlock, start: int, end: int) -> int:
    """The first line after it that is blank or starts another block."""
    lines = ((index, _line(state, index)) for index in range(start + 1, end))
    return next((index for index, text in lines if not text or _BLOCK_START.match(text) or is_bullet(text)), end)


def _emit_preformatted(state: StateBlock, start: int, stop: int) -> bool:
    source = escape(state.getLines(start, stop, state.blkIndent, True))
    return _emit(state, f'<pre {LINE}="{_number(state, start)}">{source}</pre>', stop)


def footnote_definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    found = _DEFINITION.match(_line(state, start))
    if not found or silent:
        return bool(found)
    stop = start + 1
    while stop < end and _line(state, stop) and state.sCount[stop] > state.sCount[start]:
        stop += 1
    text = " ".join(_line(state, index) for index in range(start, stop))[found.end() :]
    _emit_inline(state, f'<p {FOOTNOTE}="{escape(found[1])}">{escape(found[1])} ', text.strip(), "</p>")
    return _emit(state, "", stop)
