"""The plain text that tokens print, and what stands apart from it: marks, links, citations and spans."""

import re
import unicodedata
from dataclasses import dataclass, field

from kg.read.latex import commands
from kg.read.latex.tokens import Stream, Token, begun, ended, spelled
from kg.read.spans import is_word

_SIGNS = re.compile(r"[*∗⋆★†‡§¶‖#⋄◇◊♢♦♠♣♡♯♭♮△▽▲•, ]+")
_LABELS = re.compile(r"(?:[a-z]|\d{1,2})(?:, ?(?:[a-z*†‡]|\d{1,2}))*")
_ENDS_IN_NUMBER = re.compile(r"(?:^|[\s(/±+−×·-])\d*\.?\d+ ?%?$")
_VALUE = re.compile(r"[-+−–~≈<>$(]{0,2} ?\.?\d[\d.,]*+ ?%?(?!-?[^\W\d]|-\d+[^\W\d])")
_SUPERSCRIPT_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_DEEPEST_NESTING = 12
"""Of scripts, accents and notes within each other. Deeper ones are read as plain groups."""
REFERENCE = re.compile("\x02([^\x02\x03]*)\x03")
"""Where `Printed.with_references` refers to labels, or cites."""
CITED = "\x02\x03"
SUBJECT = "\x06"
"""Where a cell cites a paper in place of naming its method."""
_SPACES = re.compile(r"[^\S\u2003]{2,}|[^\S\u2003 ]")
_SPACE_BEFORE_STOP = re.compile(r" (?=[,;.)])(?=\)|.(?:\s|$))")
_SHORT = 8
_BARE = re.compile(r"[A-Za-z0-9]+(?:\.[0-9]+)?|-?")
"""Most cells are no more than this, and need no printer."""
_GAP = "\x01"
"""A change of style, which keeps two numbers apart."""
_UNDEFINED = re.compile("\x04([^\x04\x05]*)\x05")
_CITATION = re.compile(r"\\(?:[cC]ite[a-zA-Z]{0,12}|(?:paren|text|auto|new|short|foot|online|super)cite)")
_OPENS_CELL = re.compile(r"[*†‡+ ]{0,3}")
_JOINS_METHODS = re.compile(r"(?:\x06 ?\+| \+| w/| with)$")
_NAMING_CITATIONS = frozenset({"\\citet", "\\citeauthor", "\\citealt", "\\newcite", "\\textcite"})
"""These print the authors' names."""
_LIGATURES = (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"))
_PLAIN = {"$": "", "\\(": "", "\\)": "", "\\[": " ", "\\]": " ", "&": " ", "~": " ", "\\newline": "\n"}
_TEMPLATES = {
    **dict.fromkeys(("\\frac", "\\dfrac", "\\tfrac", "\\nicefrac", "\\sfrac"), ("mm", "0/1")),
    **dict.fromkeys(("\\SI", "\\qty"), ("omm", "1 2")),
    **dict.fromkeys(("\\diagbox", "\\backslashbox", "\\slashbox"), ("omm", "1 / 2")),
    **dict.fromkeys(("\\num", "\\tablenum", "\\si", "\\unit", "\\numprint"), ("om", "1")),
    "\\texorpdfstring": ("mm", "0"),
    "\\sqrt": ("om", "√1"),
}
"""The arguments of each, and what it prints. A digit stands for an argument."""
_TEMPLATES_IN_TABLES = {
    **dict.fromkeys(("\\stackunder", "\\stackanchor", "\\stackon"), ("omm", "1\n2")),
    "\\diaghead": ("pmmm", "2 / 3"),
}
_STACKS = frozenset({"\\underset", "\\overset", "\\stackrel"})
"""What these set under or over a value reads as its subscript."""
_MARK_ON_SCORE = re.compile(r"[A-Za-z]{1,4}|[^\w%°′±+−↑↓▲▼()-]{1,6}")
_LOST_SPAN = re.compile(r"\{-?\d{1,2}\}\{(?:(?P<columns>\|*[lcr]\|*)|\*)\}\{")
_LOST_STYLE = re.compile(
    r"\{(?:-?[\d.]+(?:pt|[cm]m|e[mx])|[A-Za-z]+![\w!]+|red|green|blue|gr[ae]y|black|yellow|orange|cyan)\}\{"
    r"|\[(?:[^\]]*=|-?[\d.]+(?:pt|[cm]m|e[mx])\]|[lcrtb]\])"
)
"""A first argument that is a length, a colour, or a list of options."""


def is_value(text: str) -> bool:
    return _VALUE.match(text) is not None


def _is_mark(script: str, before: str, explained: frozenset[str]) -> bool:
    """A dagger is one. A letter or digit is one after a value or if a note explains it, but not in R² or δ<1.25²."""
    if _SIGNS.fullmatch(script):
        return True
    if (script == "2" and re.search(r"(?<![^\W\d])[Rrχ]$", before)) or re.search(r"[δ<] ?[0-9.]*[0-9]$", before):
        return False
    if script in explained:
        return True
    if not _LABELS.fullmatch(script):
        return False
    return "," in script or bool(re.search(r"\d\.\d+ ?%?$", before)) or (script.isalpha() and _after_number(before))


def _raised(script: str, before: str) -> str:
    if not _after_number(before) or "<" in before or script in ("°", "st", "nd", "rd", "th", "′"):
        return script.translate(_SUPERSCRIPT_DIGITS) if script.isdigit() else script
    if re.fullmatch(r"[-−]?\d+", script) and not re.search(r"\.\d+$", before):
        return script.translate(_SUPERSCRIPT_DIGITS) if script == "2" and before[-2:] != "10" else "^" + script
    return _lowered(script, before)


def _lowered(script: str, before: str) -> str:
    """A number under a value is set in brackets, or 76.5 with 0.3 would read as 76.50.3."""
    if _after_number(before) and re.match(r"[-+−–↑↓▲▼]? ?\.?\d", script):
        return f" ({script})"
    return " " + script if before[-1:].isdigit() and script[:1].isdigit() else script


def _after_number(before: str) -> bool:
    return _ENDS_IN_NUMBER.search(before[-40:]) is not None


_PLAIN |= {"\\par": "\n", "\\linebreak": "\n"} | dict.fromkeys(commands.SIZES, _GAP)


@dataclass
class Printed:
    with_references: str = ""
    is_bold: bool = False
    marks: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    citations: list[str] = field(default_factory=list)
    subjects: list[tuple[list[str], bool]] = field(default_factory=list)
    """For each `SUBJECT` in the text, its keys, and whether it prints their authors."""
    footnotes: list[str] = field(default_factory=list)
    undefined: list[str] = field(default_factory=list)
    columns: int = 1
    """Negative where the cells that it covers are still written, as after \\SetCell."""
    rows: int = 1
    """Negative where the cell spans upwards."""

    @property
    def text(self) -> str:
        return _tidy(REFERENCE.sub("", self.with_references)).replace("\u2003", " ")


def prose(tokens: list[Token], *, in_table: bool = False) -> str:
    """On one line, with its footnote marks where they stand."""
    return " ".join(printed(tokens, in_table=in_table).text.split())


def printed(tokens: list[Token], marks: frozenset[str] | None = None, *, in_table: bool = False) -> Printed:
    """Given the `marks` that a table's notes explain, the tokens are a cell, whose marks are set apart.

    Stored quotations rest on the wording of the prose, so some tidying is only done `in_table`.
    """
    if len(tokens) < _SHORT and _BARE.fullmatch(text := spelled(tokens)):
        return Printed(text)
    return _Printer(tokens, marks, Printed(), 0, in_table).finish()


class _Printer:
    def __init__(
        self, tokens: list[Token], marks: frozenset[str] | None, result: Printed, depth: int, in_table: bool
    ) -> None:
        self._stream = Stream(tokens)
        self._marks = marks
        self._result = result
        self._depth = depth
        self._in_table = in_table
        self._pieces: list[str] = []
        self._bold = [False]
        self._starts_bold: bool | None = None
        for token in self._stream:
            # Most tokens are words and spaces, after the first word has shown its style.
            if (text := token.text) == " " or (self._starts_bold is not None and text[0].isalnum()):
                self._pieces.append(text)
            else:
                self._print(token)

    def finish(self) -> Printed:
        text = "".join(self._pieces)
        # A name is better than nothing, but beside a value or a word an unknown command is more likely a style.
        rest = _tidy(_UNDEFINED.sub("", text))
        keeps_names = self._marks is None or not (is_value(rest) or re.match(r"[^\W\d]{3}", rest))
        has_names = keeps_names and _UNDEFINED.search(text)
        self._result.with_references = _tidy(_UNDEFINED.sub(r"\1 ", text)) if has_names else rest
        self._result.is_bold = bool(self._starts_bold)
        return self._result

    def _emit(self, text: str) -> None:
        if self._starts_bold is None and text[:1].isalnum():
            self._starts_bold = self._bold[-1]
        if text:
            self._pieces.append(text)

    def _inner(self) -> str:
        """What the next argument prints."""
        if self._depth >= _DEEPEST_NESTING:
            return ""
        inner = _Printer(self._stream.argument(), None, self._result, self._depth + 1, self._in_table)
        return _tidy(_UNDEFINED.sub(r"\1", "".join(inner._pieces)))

    def _print(self, token: Token) -> None:
        text = token.text
        if text in _PLAIN:
            self._emit(_PLAIN[text])
        elif text == "{":
            self._bold.append(self._bold[-1])
        elif text == "}":
            if len(self._bold) > 1:
                self._bold.pop()
            self._emit(_GAP if self._result.undefined and self._stream.peek() == "{" else "")
        elif text in ("^", "\\textsuperscript", "_", "\\textsubscript"):
            self._script(is_raised=text in ("^", "\\textsuperscript"))
        elif text[0] != "\\":
            self._emit(text if text > "\x06" else "")
        elif not (
            self._only_in_table(token)
            or self._style(token)
            or self._apart(text)
            or self._span(text)
            or self._layout(text)
        ):
            self._other(token)

    def _only_in_table(self, token: Token) -> bool:
        text, stream = token.text, self._stream
        if not self._in_table:
            return False
        if text in commands.SILENT_IN_TABLES:
            stream.arguments(commands.SILENT_IN_TABLES[text])
            self._emit(_GAP)
        elif text in commands.ALIASES_IN_TABLES:
            stream.push([token.saying(commands.ALIASES_IN_TABLES[text])])
        elif text in commands.SYMBOLS_IN_TABLES:
            self._emit(commands.SYMBOLS_IN_TABLES[text])
        elif text in _TEMPLATES_IN_TABLES and self._depth < _DEEPEST_NESTING:
            self._fill(*_TEMPLATES_IN_TABLES[text])
        elif text in _STACKS and self._depth < _DEEPEST_NESTING:
            script, base = self._inner(), self._inner()
            self._emit(base + self._subscript(script, base))
        elif text in ("\\draw", "\\fill") and stream.holds(";"):
            stream.until(";")
            self._emit("•" if text == "\\fill" else "")
        elif text == "\\dimexpr":
            stream.delimited("\\relax")
        elif text == "\\tikz":
            stream.option()
            if stream.accept("{"):
                stream.until("}")
        else:
            # To siunitx it is a unit, and to most authors the style of the second best value.
            return text == "\\second" and stream.peek() == "{" and stream.peek(1) != "}"
        return True

    def _fill(self, signature: str, template: str) -> None:
        given = [self._inner() if kind == "m" else spelled(self._stream.arguments(kind)[0]) for kind in signature]
        self._emit("".join(given[int(sign)] if sign.isdigit() else sign for sign in template).replace("+-", "±"))

    def _script(self, is_raised: bool) -> None:
        written = "".join(self._pieces[-12:]).replace(_GAP, "").replace(CITED, "")
        before, script = _tidy(written), self._inner()
        if not is_raised:
            self._emit(self._subscript(script, before))
        elif self._marks is None and self._depth == 0 and not written[-1:].strip() and self._word_follows():
            self._emit(f"\n{script} ")  # A note starts here.
        elif _is_mark(script, before, self._marks or frozenset()) or self._marks_score(script, before):
            self._mark(script)
        elif self._in_table and "/" in script and is_word(script):
            self._emit(f" {script}")  # Each of the alternatives belongs to the name before.
        else:
            self._emit(_raised(script, before))

    def _subscript(self, script: str, before: str) -> str:
        return f" {script}" if self._in_table and is_word(script) else _lowered(script, before)

    def _marks_score(self, script: str, before: str) -> bool:
        return self._in_table and bool(_MARK_ON_SCORE.fullmatch(script) and re.search(r"\d\.\d+ ?%?$", before))

    def _word_follows(self) -> bool:
        ahead = (self._stream.peek(n) for n in range(5))
        return next((text for text in ahead if text not in ("$", "}", "{", " ")), "")[:1] not in ("", ".", ",", ")")

    def _mark(self, marks: str) -> None:
        if self._marks is None:
            self._emit(f" {marks} " if marks.isalnum() or not self._pieces else marks)
        else:
            self._result.marks += [found[0] for found in re.finditer(r"\w+|([^\w\s,])\1*", marks)]

    def _style(self, token: Token) -> bool:
        if token.text in commands.BOLD or token.text in commands.NOT_BOLD:
            self._bold[-1] = token.text in commands.BOLD
        elif token.text == "\\fontseries":
            self._bold[-1] = spelled(self._stream.argument()).startswith("b")
        elif token.text in commands.BOLD_ARGUMENT:
            if not self._stream.accept("{"):
                self._stream.push([*self._stream.argument(), token.saying("}")])
            self._bold.append(True)
        else:
            return False
        return True

    def _apart(self, text: str) -> bool:
        stream, result = self._stream, self._result
        if _CITATION.fullmatch(text):
            self._cite(text)
        elif text in ("\\href", "\\url"):
            result.links.append(spelled(stream.argument()).replace("\\", ""))
            self._emit(result.links[-1] if text == "\\url" else "")
        elif text in commands.REFERENCES:
            self._emit(f"\x02{spelled(stream.arguments('sm')[1])}\x03")
        elif text in commands.FOOTNOTES:
            stream.option()
            result.footnotes.append(self._inner())
        elif text in ("\\tnote", "\\TblrNote", "\\tablenotemark"):
            self._mark(self._inner())
        elif text == "\\footnotemark":
            self._mark(spelled(stream.option()) or "*")
        else:
            return False
        return True

    def _cite(self, command: str) -> None:
        keys = [key.strip() for key in spelled(self._stream.arguments("soom")[3]).split(",") if key.strip()]
        self._result.citations += keys
        if self._marks is None and self._depth == 0:
            self._pieces.append(CITED)
        if keys and self._marks is not None and self._in_table:
            before = _tidy("".join(self._pieces[-20:]))
            prints_names = command in _NAMING_CITATIONS
            if _OPENS_CELL.fullmatch(before) or (prints_names and _JOINS_METHODS.search(before)):
                self._result.subjects.append((keys, prints_names))
                self._pieces.append(SUBJECT)

    def _span(self, text: str) -> bool:
        stream, result = self._stream, self._result
        if text == "\\multicolumn":
            result.columns = _count(spelled(stream.arguments("mm")[0]))
        elif text in ("\\multirow", "\\multirowcell", "\\multirowthead"):
            result.rows = _count(spelled(stream.arguments("omomo" if text == "\\multirow" else "omoo")[1]))
        elif text == "\\Block":
            rows, _, columns = spelled(stream.arguments("om")[1]).partition("-")
            result.rows, result.columns = _count(rows), -_count(columns)
        elif text == "\\SetCell":
            spans = dict(re.findall(r"([rc]) ?= ?(\d+)", spelled(stream.arguments("om")[0])))
            result.rows, result.columns = _count(spans.get("r", "")), -_count(spans.get("c", ""))
        else:
            return False
        return True

    def _layout(self, text: str) -> bool:
        if text in commands.ROW_ENDS:
            skip_row_spacing(self._stream)
            self._emit("\n")
        elif text == "\\item":
            self._emit("\n")
            self._stream.push(self._stream.option() or [])
        elif text in commands.SILENT:
            self._stream.arguments(commands.SILENT[text])
            self._emit(" " if text in ("\\hspace", "\\hskip") or self._xspace_applies(text) else "")
            self._emit(_GAP if text in ("\\color", "\\textcolor", "\\raisebox", "\\scalebox") else "")
        elif (name := begun(text)) is not None:
            self._stream.arguments(commands.TABULARS.get(name) or commands.ENVIRONMENT_ARGUMENTS.get(name, "o"))
        else:
            return ended(text) is not None or text.startswith("\\kg:")
        return True

    def _xspace_applies(self, text: str) -> bool:
        following = self._stream.peek(self._stream.peek() == "}")
        return text == "\\xspace" and following[:1] not in set(",.'/?;:!~-){}^_$")

    def _other(self, token: Token) -> None:
        text = token.text
        if text in commands.ACCENTS:
            letters = self._inner()
            self._emit(letters[:1] + commands.ACCENTS[text] + letters[1:] if letters else text[1:].strip("cvuHrk"))
        elif text == "\\ding":
            self._emit(commands.DINGBATS.get(spelled(self._stream.argument()), "•"))
        elif text in _TEMPLATES and self._depth < _DEEPEST_NESTING:
            self._fill(*_TEMPLATES[text])
        elif (sign := commands.symbol(text)) is not None:
            self._emit(sign)
        else:
            self._undefined(token)

    def _undefined(self, token: Token) -> None:
        self._result.undefined.append(token.text)
        ahead = "".join(self._stream.peek(n) for n in range(16)) if self._in_table else ""
        if span := _LOST_SPAN.match(ahead):
            self._span("\\multicolumn" if span["columns"] else "\\multirow")
        elif _LOST_STYLE.match(ahead):
            self._stream.arguments("o" if ahead[0] == "[" else "m")
            self._emit(_GAP)
        elif self._stream.peek() == "{" and self._stream.peek(1) != "}":
            self._emit(_GAP)
        elif token.text[1:].isalpha():
            is_joined = self._stream.peek(2 * (self._stream.peek() == "{")) in set("-.,:;)_")
            self._emit(token.text[1:] if is_joined else f"\x04{token.text[1:]}\x05")


def skip_row_spacing(stream: Stream) -> None:
    """The `[2pt]` after a row's end, but not a `[12]` that starts the next row."""
    stream.accept("*")
    ahead = "".join(stream.peek(n) for n in range(12))
    if re.match(r" ?\[ ?[-+]?[\d., ]*(?:(?:pt|em|ex|[cm]m|in|bp) ?\]|\\[a-zA-Z]+ ?\])", ahead):
        stream.option()


def _count(text: str) -> int:
    return (round(float(text)) or 1) if re.fullmatch(r"[-+]?[0-9]{1,6}(?:\.[0-9]*)?", text) else 1


def _tidy(text: str) -> str:
    if text.isascii() and (word := text.strip(" ")).replace(".", "").isalnum():
        return word
    text = re.sub(r"(?<=\d)\x01++(?=\.?\d)", " ", text).replace(_GAP, "") if _GAP in text else text
    text = re.sub(r"(?<=\d)\u2009(?=\d{3}(?!\d))", "", text) if "\u2009" in text else text
    for written, sign in _LIGATURES:
        text = text.replace(written, sign)
    lines = (
        _SPACES.sub(" ", line).strip() if "\u2003" in line else " ".join(line.split()) for line in text.split("\n")
    )
    text = _SPACE_BEFORE_STOP.sub("", "\n".join(filter(None, lines))).replace(" ()", "")
    return unicodedata.normalize("NFC", text)
