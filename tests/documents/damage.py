"""Hypothesis strategies that damage a document, or make one up from the signs of a format."""

import gzip
import io
import json
import re
import zipfile

from hypothesis import strategies as st

from tests.documents.table_writers import zipped

_NUMBERS = "0 -1 1.5 1,234 1e400 1e-400 NaN 99999999999999999999999999999999999999 ² ٣ ① 50% ± − 2024-13-45 0000 7B"
_ANYWHERE = [*_NUMBERS.split(), *"\n\r\t \0\x0c\x85\xa0\u2028\ufeff\u0301İß😀\"'()[]{}<>|,;:=*#&%$\\/^_-@~.", "\n\n"]
_SIGNS = {
    "LaTeX": r"""\begin{tabular}{lc} \end{tabular} \begin{table} \end{table} \begin{longtable}{*{2}{c}} \begin \end \\
        \multicolumn{2}{c} \multicolumn{0} \multirow{2}{*} \multirow{-9} \hline \cmidrule(lr){2-1} \cline{9} \caption
        \label{a} \ref{a} \cite{a} \def\a \def\a#1#2 \a #1 #9 \let\a \newcommand{\a}[1] \newcommand \newenvironment{e}
        \NewDocumentCommand\a{som} \newcolumntype{c} \iffalse \ifx \ifnum \else \fi \newif \ifthenelse \csname \char
        \endcsname \input \verb \footnote \tnote \textbf \makecell \SI \num \section \title \author \maketitle \" \(
        \end{document} \expandafter \url \href \endhead \symbol{""",
    "HTML": """<table> </table> <tr> </tr> <td> <th> </td> <thead> <tfoot> <caption> <figure> <figcaption> <h1> <b>
        <td\trowspan=0> <td\tcolspan=3> <th\trowspan=2\tcolspan=-1> <sup> <br> <a\thref="http://["> <a\thref> <img\talt>
        <math> <svg> <script> <template> <details> <summary> <!-- --> <![CDATA[ &#0; &#xD800; &amp <title> <frameset>
        <meta\tcharset=utf-16> <meta\tcharset=hex> <meta\tname=citation_date\tcontent> <select> <pre> <plaintext>""",
    "Markdown": """|---|---| |:-: \\| ** ` ``` ~~~ ## --- +++ === [^1] [^1]: [a]: ](http://[) ![a](b) $$ <table> <td>
        <sup> <!-- <details> 1. &#0;""",
    "text": """+---+---+ ---- ==== │ ┌─┬─┐ └─┴─┘ sep= "" Leaderboard Table\t1: Note: Rank Size † ↑ ↓ ✓ -> (ours) w/o""",
    "YAML": """&a *a <<: !!binary !x --- ... ? null [] {} |- >+ %YAML""",
    "BibTeX": r"""@article{a, @string{a= @comment @preamble title= author= year= month= eprint= crossref= and \" \c""",
    "XML": """<a> </a> <a/> <![CDATA[ <!DOCTYPE\ta> &a; &#0; xmlns="" r="A0" r="ZZZZ9" t="s" t="d" t="b" s="9" <v>9</v>
        <f>A1</f> <mergeCell\tref="B2:A1"/> <?xml\tversion="1.0"\tencoding="hex"?>""",
    "RDF": r"""_:a [] << >> <<( )>> ^^ @en @prefix "\uD800" kg:Result kg:Finding kg:Source kg:source kg:value""",
}
SIGNS = {syntax: [sign.replace("\t", " ") for sign in re.split("[ \n]+", signs)] for syntax, signs in _SIGNS.items()}
_PIECE = re.compile(rb"\\?[A-Za-z_]+|[0-9.]+|.", re.DOTALL)
_ODD_VALUES = [
    None,
    True,
    0,
    -1,
    1.5,
    10**40,
    1e308,
    float("nan"),
    "",
    [],
    {},
    [None],
    [[]],
    [{}],
    {"": None},
    "\ud800",
]


def _words(syntax):
    return st.sampled_from(SIGNS[syntax]) | st.sampled_from(_ANYWHERE)


def made_up(syntax):
    """Signs of the syntax in any order, among names and scores."""
    words = _words(syntax) | st.sampled_from(["Model", "Wren", "Accuracy", "61.5", "  ", "\n"])
    return st.lists(words, min_size=3, max_size=40).map(lambda each: "".join(each).encode())


@st.composite
def _edited(draw, content, syntax):
    pieces = _PIECE.findall(content)
    # Integers that hypothesis draws crowd at the ends of their range.
    chance = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 4))):
        start = chance.randint(0, len(pieces))
        end = start + chance.choice([0, 0, 1, 1, 1, 2, 5, 30])
        word, other = draw(_words(syntax)).encode(), chance.randint(0, len(pieces))
        choices = [
            [],
            [word],
            [word],
            [word] * 50,
            pieces[start:end] * 2,
            pieces[other : other + 9],
            [chance.randbytes(1)],
        ]
        pieces[start:end] = chance.choice(choices)
    return b"".join(pieces[: chance.randint(0, len(pieces))] if chance.random() < 0.1 else pieces)


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


@st.composite
def _retyped(draw, content):
    """Sound JSON still, with values that its reader does not expect."""
    data = json.loads(content)
    places = list(_places(data))
    chance = draw(st.randoms(use_true_random=True))
    for holder, key in chance.sample(places, min(len(places), draw(st.integers(1, 3)))):
        holder[key] = draw(st.sampled_from([*_ODD_VALUES, *_NUMBERS.split(), [holder[key]], {"name": holder[key]}]))
    return json.dumps(data).encode()


@st.composite
def _repacked(draw, content, syntax):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = draw(st.sampled_from(list(members)))
    return zipped({**members, name: draw(damaged(members[name], syntax))})


def _is_json(content):
    try:
        return isinstance(json.loads(content), dict | list)
    except ValueError:
        return False


def damaged(content, syntax):
    """In its bytes, or inside its packing or its JSON, which damage to the bytes seldom gets past."""
    edited = _edited(content, syntax)
    if content.startswith(b"PK"):
        return _repacked(content, syntax) | edited
    if content.startswith(b"\x1f\x8b"):
        return damaged(gzip.decompress(content), syntax).map(lambda each: gzip.compress(each, 1, mtime=0)) | edited
    return _retyped(content) | edited if _is_json(content) else edited
