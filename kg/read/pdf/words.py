"""The characters of a page, by the direction in which they run, joined into words with their scripts and marks."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from kg.read.pdf.layout import ASCENT, DESCENT, Box, Word, around
from kg.read.pdf.letters import Font, Glyph, with_accents, with_small_letters
from kg.read.spans import is_word

# In ems. Kerning stays below this, and the tightest justified line above it.
_SPACE = 0.14
_MARKS = re.compile(r"[*†‡§¶‖⋆★☆♯♮♭#◦⋄◇♢♦♠♣♡♥△▽▲▼•+]{1,3}|[a-zℓ]|\d{1,2}")
_VALUE = re.compile(r"-?\d{0,9}\.\d{1,9}%?")
_MARK_ON_VALUE = re.compile(r"[A-Za-z]{1,4}|[^\w%°′±+↑↓(),-]{1,3}")
_MANTISSA = re.compile(r"\de$")
_AVERAGE = re.compile(r"\bm?A[PR]$")
_DEVIATION = re.compile(r"[±+\-−↑↓] ?\.?\d")
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_PLAIN = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "∗": "*", "−": "-", "‐": "-", "\xad": "-"}
)
_FEWEST_NUMBERED_LINES = 15
UNKNOWN = "\ufffd"
_BOLD = re.compile(
    r"bold|black|heavy|demi|-medi(?!um)|cmbx|cmb\d|cmmib|cmbsy|ssbx|sfbx|sfsx|(?:libertine|biolinum)[to]b", re.I
)
_FIXED_WIDTH = re.compile(r"mono|courier|cmtt|sftt|txtt|consol|nimbusmon|menlo", re.I)
# LaTeX draws the slash of a header's corner with these.
_LINE_PIECES = re.compile(r"\b(?:line|lcircle)w?10\b", re.I)
_SYMBOLS = re.compile(r"dingbat|msam|wingding|bbding|matha(?=\d)|cmmi|cmsy|cmr(?=\d)|cmbx", re.I)
# Symbol fonts often lack a map to Unicode, and give their own codes.
_ROMAN_CODES = {"\x01": "Δ", "\x0b": "ff", "\x0c": "fi", "\x0d": "fl", "\x0e": "ffi", "\x0f": "ffl"}
_SYMBOL_CODES = {
    "cmr": _ROMAN_CODES,
    "cmbx": _ROMAN_CODES,
    "dingbat": dict(zip("345678", "✓✔✕✖✗✘", strict=True)),
    "matha": dict(zip("˘ÒÓˆ´`pq", "±↑↓×-+()", strict=True)),
    "cmmi": {"`": "ℓ", "?": "⋆", "\x0f": "ε", "[": "♭", "]": "♯", "\\": "♮"},
    "cmsy": dict(zip('\x00\x03\x06\x0c\x1c\x1d⇤⇥!"#012xyz', "-*±⊙≪≫*×→↑↓′∞∈§†‡", strict=True)),
    "msam": dict(zip("XFHMNO", "✓★▼△▲▽", strict=True)),
    "wingding": {"\uf0fc": "✓", "\uf0fb": "✗", "ü": "✓", "û": "✗"},
    "bbding": {"!": "✓", '"': "✓", "#": "✗", "$": "✗", "%": "✗"},
}
# PDFium gives a hyphen at the end of a line as one of these.
_HYPHENS = (0x2, 0xFFFE)


def words_of(glyphs: Sequence[Glyph]) -> list[Word]:
    words: list[Word] = []
    for run in _runs(with_small_letters(with_accents(glyphs))):
        word = _word(run)
        last = words[-1] if words else word
        gap = (word.box.left - last.box.right) / last.size if last.size else 1
        if word.size < 0.8 * last.size and -0.1 < gap < 0.4 and _is_mark_on(last, word):
            words[-1] = replace(last, marks=(*last.marks, word.text))
        elif -0.1 < gap < 0.07 and last is not word and _is_rest_of(last, word):
            words.append(replace(word, is_joined=True))
        else:
            words.append(word)
    return _with_powers(_without_line_numbers(words))


def _is_mark_on(last: Word, word: Word) -> bool:
    """Raised too high or set too far off to be a part of the word."""
    return 0.25 * last.size < last.baseline - word.baseline < last.size and bool(_MARKS.fullmatch(word.text))


def _is_rest_of(last: Word, word: Word) -> bool:
    return abs(last.baseline - word.baseline) < 0.1 and word.text[:1].isupper() and last.text[-1:].isalnum()


def _with_powers(words: list[Word]) -> list[Word]:
    """A raised digit is no footnote mark in "δ < 1.25²", nor in NLVR² on a page that has no such footnote."""
    for place, word in enumerate(words):
        if word.marks not in (("2",), ("3",)) or word.leads_with_mark:
            continue
        is_bound = "<" in word.text or (place > 0 and words[place - 1].text.endswith("<"))
        is_name = word.marks == ("2",) and word.text[-2:].isalpha() and word.text[-2:].isupper()
        if is_bound or (is_name and not any(other.leads_with_mark and other.marks == word.marks for other in words)):
            words[place] = replace(word, text=word.text + word.marks[0].translate(_RAISED), marks=())
    return words


def _without_line_numbers(words: list[Word]) -> list[Word]:
    """A paper under review counts its lines in the margins."""
    stacks: dict[int, list[Word]] = defaultdict(list)
    for word in words:
        if 2 < len(word.text) < 5 and word.text.isdecimal():
            stacks[round(word.box.left)].append(word)
    numbers = {
        word
        for stack in stacks.values()
        if sum(int(below.text) - int(above.text) == 1 for above, below in pairwise(stack)) >= _FEWEST_NUMBERED_LINES
        for word in stack
    }
    if not numbers or not (rest := [word for word in words if word not in numbers]):
        return words
    text = around(word.box for word in rest)
    return [word for word in words if word not in numbers or word.box.shared_width(text) > 0]


def with_underscores(words: Sequence[Word], rules: Sequence[Box]) -> list[Word]:
    """TeX draws an underscore as a short rule on the baseline."""
    short: dict[int, list[Box]] = defaultdict(list)
    for rule in rules:
        if rule.height < 1 < rule.width < 6:
            short[round(rule.y)].append(rule)
    whole = list(words[:1])
    for word in words[1:]:
        last, y = whole[-1], round(word.baseline)
        if short and abs(last.baseline - word.baseline) < 0.1 and 0 < word.box.left - last.box.right < 0.6 * word.size:
            near = (rule for height in (y - 1, y, y + 1) for rule in short.get(height, ()))
            if any(last.box.right - 0.5 < rule.left and rule.right < word.box.left + 0.5 for rule in near):
                whole[-1] = replace(word, text=f"{last.text}_{word.text}", box=around((last.box, word.box)))
                continue
        whole.append(word)
    return whole


def _runs(glyphs: Iterable[Glyph]) -> Iterator[list[Glyph]]:
    run: list[Glyph] = []
    right = 0.0
    for glyph in glyphs:
        if run and (glyph.text.isspace() or not _continues(run[0], run[-1], right, glyph)):
            yield run
            run = []
        if not glyph.text.isspace():
            right = max(right, glyph.right) if run else glyph.right
            run.append(glyph)
    if run:
        yield run


def _continues(first: Glyph, last: Glyph, right: float, glyph: Glyph) -> bool:
    size = max(last.font.size, glyph.font.size)
    shift = abs(glyph.baseline - last.baseline)
    is_script = shift > 0.1 * size and glyph.font.size < 0.85 * size
    reach = 0.3 if is_script else _SPACE
    follows_script = shift > 0.1 * size and last.font.size < 0.85 * min(first.font.size, glyph.font.size)
    if follows_script and glyph.text.isupper() and not (last.text.isdigit() and last.baseline < first.baseline):
        # A capital after a script starts the next label, even where the two touch. S³FD is one name.
        return False
    if glyph.follows_space and glyph.font == last.font and shift < 0.1 and glyph.text.isalpha():
        reach = 0.07
    if glyph.font.size < 0.85 * first.font.size and last.font.size < 0.85 * first.font.size:
        # A subscript may start back under a superscript.
        return (
            abs(glyph.baseline - first.baseline) < 0.6 * first.font.size
            and first.left < glyph.left < right + reach * size
        )
    return shift < 0.65 * size and last.left - size < glyph.left < right + reach * size


def _word(run: Sequence[Glyph]) -> Word:
    first = run[0]
    if all(glyph.font == first.font for glyph in run):
        return _placed("".join([glyph.text for glyph in run]).translate(_PLAIN), run, first, first.font)
    main = max(run, key=lambda glyph: glyph.font.size)
    size = main.font.size

    def level(glyph: Glyph) -> int:
        rise = (main.baseline - glyph.baseline) / size
        return 0 if glyph.font.size > 0.9 * size else (rise > 0.15) - (rise < -0.08)

    text = ""
    marks: list[str] = []
    for height, group in groupby(run, level):
        part = "".join(glyph.text for glyph in group).translate(_PLAIN)
        if height > 0 and _is_exponent(text, part):
            text += part.translate(_RAISED)
        elif height > 0 and _is_written_on(text, part):
            text += part
        elif height > 0 and (found := _marks(part, text)):
            marks += found
        elif height < 0 and text[-1:].isalnum() and is_word(part) and any(map(str.isalpha, text)):
            text += f" {part}"
        else:
            text += _script(text, part) if height else part
    font = next((glyph.font for glyph in run if glyph.text.isalnum() and not level(glyph)), main.font)
    word = _placed(text, run, main, font)
    return replace(word, marks=tuple(marks), leads_with_mark=level(first) > 0) if marks else word


def _placed(text: str, run: Sequence[Glyph], main: Glyph, font: Font) -> Word:
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.encode(errors="replace").decode())
    size = main.font.size
    box = Box(run[0].left, main.baseline - ASCENT * size, max([g.right for g in run]), main.baseline + DESCENT * size)
    has_capital = len(text) == len(run) > 1 and not text[1:].islower() and text[0].isalpha()
    return Word(
        text,
        box,
        size,
        font.is_bold,
        font.is_fixed_width,
        is_small_capitals=any(g.font.is_small_capitals for g in run[:3]) and not text.isupper(),
        letters=tuple((glyph.left, glyph.right) for glyph in run) if has_capital else (),
    )


def _marks(raised: str, base: str) -> list[str]:
    """Nothing if it is a word, as in AP with a raised "box". On a value, any few letters or signs are marks."""
    if _VALUE.fullmatch(base) and _MARK_ON_VALUE.fullmatch(raised) and not _MARKS.fullmatch(raised):
        return [raised]
    parts = re.findall(r"\w+|[^\w,]+", raised)
    return parts if all(map(_MARKS.fullmatch, parts)) and not re.match(r"\+\d", raised) else []


def _is_written_on(base: str, raised: str) -> bool:
    """As in 1e-4, AP50 and Net+."""
    if _MANTISSA.search(base):
        return raised.lstrip("-").isdigit()
    if raised in ("+", "++"):
        return base[-1:].isalpha()
    return len(raised) == 2 and raised.isdigit() and bool(_AVERAGE.search(base))


def _is_exponent(base: str, raised: str) -> bool:
    """As in 10⁻³, 224², R² and S³FD."""
    if re.search(r"(?<![\d.])10$", base[-4:]):
        return raised.lstrip("-+").isdigit()
    if len(base) == 1 and base.isupper():
        return raised in ("2", "3", "4")
    return raised == "2" and (base.isdigit() or len(base) == 1)


def _script(base: str, script: str) -> str:
    """A small number beside a number must not read as more of its digits."""
    if not base[-1:].isdigit():
        return script
    if script.startswith("±"):
        return f" {script}"
    is_number = _DEVIATION.match(script) or re.fullmatch(r"\d{0,9}\.?\d{1,9}", script)
    return f" ({script})" if is_number and not base[0].isalpha() else script


class _Style(NamedTuple):
    degrees: float
    font: Font
    symbols: dict[str, str]
    is_drawing: bool


def glyphs_of(text_page: Any, hidden: Container[bytes]) -> dict[int, list[Glyph]]:
    """By quarter turns anticlockwise, each with its places as seen upright. `hidden` are objects to leave out."""
    found: dict[int, list[Glyph]] = defaultdict(list)
    styles: dict[bytes, _Style] = {}
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    follows_space = False
    for index in range(raw.FPDFText_CountChars(text_page)):
        code = raw.FPDFText_GetUnicode(text_page, index)
        if code in (0x20, 0xA, 0xD) and raw.FPDFText_IsGenerated(text_page, index):
            follows_space = True
            continue
        owner = bytes(raw.FPDFText_GetTextObject(text_page, index))
        if owner in hidden:
            continue
        if owner not in styles:
            styles[owner] = _style(text_page, index)
        degrees, font, symbols, is_drawing = styles[owner]
        if is_drawing:
            continue
        raw.FPDFText_GetLooseCharBox(text_page, index, box)
        raw.FPDFText_GetCharOrigin(text_page, index, x, y)
        if not math.isfinite(x.value + y.value + box.left + box.right + box.top + box.bottom + degrees + font.size):
            # A broken matrix puts text nowhere.
            continue
        quarters = 1 if 20 < degrees < 80 else round(degrees / 90) % 4
        place = _upright(quarters, x.value, y.value, box)
        if 20 < degrees < 80:
            place = _straightened(place, font, found[1])
        text = symbols.get(chr(code) if code < 0x10000 else "") or _character(code, found[quarters])
        if text == "√" and quarters == 0 and y.value - box.bottom > 0.7 * font.size:
            # TeX's root sign, which serves as a tick, hangs from its origin.
            place = place[0], place[1], place[2] + 0.78 * font.size
        found[quarters].append(Glyph(text, *place, font, follows_space))
        follows_space = False
    return {quarters: _with_true_sizes(glyphs) for quarters, glyphs in found.items()}


def _upright(quarters: int, x: float, y: float, box: Any) -> tuple[float, float, float]:
    """Its left, right and baseline."""
    if quarters == 0:
        return x, box.right, -y
    if quarters == 1:
        return y, box.top, x
    return (-x, -box.left, y) if quarters == 2 else (-y, -box.bottom, -x)


def _straightened(place: tuple[float, float, float], font: Font, before: list[Glyph]) -> tuple[float, float, float]:
    """A slanted header stands over the column that it starts in."""
    left, right, baseline = place
    goes_on = before and 0 < left - before[-1].left < 1.2 * font.size
    return left, right, before[-1].baseline if goes_on else baseline + 0.25 * font.size


def _with_true_sizes(glyphs: list[Glyph]) -> list[Glyph]:
    """A bitmap font states its size in units of its own. A letter is about half an em wide."""
    widths: dict[Font, list[float]] = defaultdict(list)
    for glyph in glyphs:
        if glyph.font.size < 2:
            widths[glyph.font].append(glyph.right - glyph.left)
    if not widths:
        return glyphs
    fonts = {font: font._replace(size=max(font.size, 2 * median(each), 0.1)) for font, each in widths.items()}
    return [glyph._replace(font=fonts.get(glyph.font, glyph.font)) for glyph in glyphs]


def _character(code: int, before: list[Glyph]) -> str:
    """The second half of a surrogate pair takes the place of the first."""
    if code in _HYPHENS:
        return "-"
    if 0xDC00 <= code <= 0xDFFF and before:
        pair = (before.pop().text + chr(code)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return unicodedata.normalize("NFKC", pair)
    return chr(code) if 0x20 <= code <= 0x10FFFF or code == 0x9 else UNKNOWN


def _style(text_page: Any, index: int) -> _Style:
    matrix, buffer = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    raw.FPDFText_GetFontInfo(text_page, index, buffer, len(buffer), None)
    name = buffer.value.decode("latin-1")
    size = abs(raw.FPDFText_GetFontSize(text_page, index)) * math.hypot(matrix.c, matrix.d)
    symbols = _SYMBOLS.search(name)
    return _Style(
        math.degrees(math.atan2(matrix.b, matrix.a)),
        Font(size, bool(_BOLD.search(name)), bool(_FIXED_WIDTH.search(name))),
        _SYMBOL_CODES[symbols[0].lower()] if symbols else {},
        bool(_LINE_PIECES.search(name)),
    )
