"""The columns of a tabular that are declared but never printed."""

import re

from kg.read.latex.definitions import Macro
from kg.read.latex.stream import Stream
from kg.read.latex.tokens import Token, spelled
from kg.read.limits import LATEX_COLUMNS

_MOST_STEPS = 10 * LATEX_COLUMNS.most
_HIDING = re.compile(r"\\setbox|\\begin\{lrbox\}")


def hidden_columns(specification: list[Token], column_types: dict[str, Macro]) -> set[int]:
    """Authors drop a column by setting it into a box that is never used."""
    stream = Stream(specification)
    hidden: set[int] = set()
    count = 0
    for _ in range(_MOST_STEPS if len(specification) < _MOST_STEPS else 0):
        stream.skip_spaces()
        if not (tokens := stream.argument()) and not stream.peek():
            break
        letter = spelled(tokens)
        if letter in column_types and tokens:
            stream.push(column_types[letter].expand(stream, tokens[0], LATEX_COLUMNS.most))
        elif letter == "*":
            times, repeated = stream.arguments("mm")
            if re.fullmatch("[0-9]{1,3}", spelled(times)) and len(repeated) < LATEX_COLUMNS.most:
                stream.push((repeated * int(spelled(times)))[: LATEX_COLUMNS.most])
        elif letter in (">", "<", "@", "!"):
            if _HIDING.search(spelled(stream.argument())) and letter == ">":
                hidden.add(count)
        elif len(letter) == 1 and letter.isalpha():
            stream.option()
            count += 1
            while stream.peek() == "{":
                stream.argument()
    return hidden
