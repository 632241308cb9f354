"""The macros, environments and column types that an author defines."""

from dataclasses import dataclass

from kg.read.latex.commands import SILENT, STRUCTURAL, TABULARS
from kg.read.latex.tokens import Stream, Token, spelled

NO_VALUE = "\\kg:novalue"
_LONGEST_ACCUMULATED = 5_000
_KEPT_ENVIRONMENTS = frozenset({*TABULARS, "abstract", "table", "table*", "figure", "document", "tablenotes"})


@dataclass(frozen=True, slots=True)
class Parameter:
    kind: str = "m"
    """m is mandatory, o optional, s a star, u runs until `sign`, and t is `sign` itself."""
    default: tuple[str, ...] = (NO_VALUE,)
    sign: str = ""

    def take(self, stream: Stream, call: Token) -> list[Token]:
        if self.kind == "m":
            return stream.argument()
        if self.kind == "u":
            return stream.delimited(self.sign)
        if self.kind == "o":
            given = stream.option()
            return [call.saying(text) for text in self.default] if given is None else given
        return [call.saying("\\BooleanTrue" if stream.accept(self.sign or "*") else "\\BooleanFalse")]


@dataclass(frozen=True, slots=True)
class Macro:
    body: tuple[str, ...]
    parameters: tuple[Parameter, ...] = ()
    is_final: bool = False
    """Its body is a built-in command, as it was before any redefinition."""

    def expand(self, stream: Stream, call: Token, limit: int) -> list[Token]:
        """The body takes the place of the call. Arguments keep their own. It stops growing past `limit`."""
        taken = [(parameter, parameter.take(stream, call)) for parameter in self.parameters]
        given = [tokens for parameter, tokens in taken if parameter.kind != "t"]
        ends = [tokens[-1].end + 1 for tokens in given if tokens and tokens[-1].source is call.source]
        site = call._replace(end=max([call.end, *ends]))
        result: list[Token] = []
        texts = iter(self.body)
        for text in texts:
            if text != "#":
                result.append(site.saying(text))
            elif (number := next(texts, "#"))[0] in "123456789"[: len(given)]:
                result += given[int(number[0]) - 1] + ([site.saying(number[1:])] if number[1:] else [])
            else:
                result.append(site.saying(number))
            if len(result) > limit:
                break
        return result


class Definitions:
    def __init__(self) -> None:
        self.macros: dict[str, Macro] = {}
        self.column_types: dict[str, Macro] = {}

    def learn(self, token: Token, stream: Stream) -> bool:
        """Take the definition that `token` starts, if it starts one."""
        match token.text[1:]:
            case "newcommand" | "renewcommand" | "providecommand" | "DeclareRobustCommand" | "newrobustcmd":
                self._define(token, _name(stream), _command(stream))
            case "DeclareMathOperator":
                self._define(token, _name(stream), Macro(_body(stream)))
            case "NewDocumentCommand" | "RenewDocumentCommand" | "DeclareDocumentCommand" | "ProvideDocumentCommand":
                name, parameters = _name(stream), _specified(Stream(stream.argument()))
                self._define(token, name, Macro(_body(stream), parameters))
            case "def" | "gdef" | "edef" | "xdef":
                name, parameters = _name(stream), _delimited(stream)
                body = _body(stream)
                if token.text in ("\\edef", "\\xdef") and body.count(name) == 1:
                    at, old = body.index(name), self.macros.get(name, Macro(())).body
                    body = body[:at] + old[:_LONGEST_ACCUMULATED] + body[at + 1 :]
                self._define(token, name, Macro(body, parameters))
            case "let":
                name = _name(stream)
                stream.accept("=")
                meaning = _name(stream) or "\\relax"
                self._define(token, name, self.macros.get(meaning) or Macro((meaning,), is_final=True))
            case "newenvironment" | "renewenvironment":
                name, opening, closing = _name(stream), _command(stream), Macro(_body(stream))
                if name not in _KEPT_ENVIRONMENTS and not _is_internal(opening):
                    self._define(token, f"\\begin{{{name}}}", opening)
                    self._define(token, f"\\end{{{name}}}", closing)
            case "newcolumntype":
                name = _name(stream)
                self.column_types[name] = _command(stream)
            case _:
                return False
        return True

    def _define(self, definer: Token, name: str, macro: Macro) -> None:
        if not name.startswith("\\") or name in STRUCTURAL or _is_internal(macro):
            return
        if name in SILENT and definer.source.path.endswith(".sty"):
            return
        if not (definer.text.lower().startswith("\\provide") and name in self.macros):
            self.macros[name] = macro


def _is_internal(macro: Macro) -> bool:
    """Code that uses LaTeX's internals lays out the page, and cannot be followed without running TeX."""
    return any(text.startswith("\\") and "@" in text and len(text) > 2 for text in macro.body)


def _name(stream: Stream) -> str:
    stream.accept("*")
    name = spelled(stream.argument())
    return "\\" + spelled(stream.delimited("\\endcsname")) if name == "\\csname" else name


def _body(stream: Stream) -> tuple[str, ...]:
    return tuple(token.text for token in stream.argument())


def _command(stream: Stream) -> Macro:
    count, default = spelled(stream.option()), stream.option()
    parameters = [Parameter()] * (int(count) if count in set("123456789") else 0)
    if parameters and default is not None:
        parameters[0] = Parameter("o", tuple(token.text for token in default))
    return Macro(_body(stream), tuple(parameters))


def _delimited(stream: Stream) -> tuple[Parameter, ...]:
    """The parameters of a \\def, such as `#1/#2`."""
    parameters: list[Parameter] = []
    while stream.peek() not in ("{", "", "\\par"):
        text = spelled(stream.argument()) if stream.peek() not in ("}", "&", " ") else next(iter(stream)).text
        if text == "#":
            stream.argument()
            parameters.append(Parameter())
        elif text != " " and parameters and parameters[-1].kind == "m":
            parameters[-1] = Parameter("u", sign=text)
        elif text != " ":
            parameters.append(Parameter("t", sign=text))
    return tuple(parameters[:20])


def _specified(specification: Stream) -> tuple[Parameter, ...]:
    """The parameters of a \\NewDocumentCommand, such as `s O{x} m`."""
    parameters: list[Parameter] = []
    while letter := spelled(specification.argument()):
        if letter == "O":
            parameters.append(Parameter("o", _body(specification)))
        elif letter in ("m", "o", "s"):
            parameters.append(Parameter(letter))
    return tuple(parameters[:9])
