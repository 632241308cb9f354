import gzip
import io
import tarfile
import zipfile

import pytest

from kg.errors import DocumentError
from kg.read import latex, limits
from kg.read.document import Document
from kg.records import PaperRecord

TABLE = "\\begin{tabular}{lc}\n\\ours & 1.5 \\\\\n\\end{tabular}\n"


def paper(body: str, preamble: str = "") -> str:
    return f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def with_parts(main: str, parts: dict[str, str]) -> Document:
    return Document("main.tex", main.encode(), include={path: text.encode() for path, text in parts.items()}.get)


def tar(files: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as file:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            if not text:
                member.type, member.linkname = tarfile.SYMTYPE, "elsewhere"
            file.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def zipped(files: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as file:
        for name, text in files.items():
            file.writestr(name, text)
    return packed.getvalue()


SOURCES = {
    "p/supplement.tex": paper("Nothing."),
    "p/oak.tex": paper(r"\input{t/a}", r"\usepackage{xcolor,mine}"),
    "p/mine.sty": r"\newcommand{\ours}{Oak}\renewcommand{\hline}{x} stray",
    "p/t/a.tex": TABLE,
    "p/notes.txt": " ".join(map(str, range(3000))),
}


@pytest.mark.parametrize(
    "command", [r"\input{t/a}", r"\input t/a.tex ", r"\include{./t/a}", r"\subfile{t/a}", r"\import{t/}{a}"]
)
def test_a_part_keeps_its_own_place(command: str) -> None:
    reading = latex.read(with_parts(paper(command + "After.", r"\def\ours{Oak}"), {"t/a.tex": paper(TABLE)}))
    assert [(cell.text, cell.locator) for cell in reading.tables[0].rows[0].cells] == [
        ("Oak", "t/a.tex line 4"),
        ("1.5", "t/a.tex line 4"),
    ]
    assert (reading.text, reading.notices) == ("After.", ())


def test_a_missing_part_and_a_cycle_are_reported() -> None:
    reading = latex.read(with_parts(paper("\\input{../x}\n\\input{a}"), {"a.tex": r"\input{main}"}))
    assert [str(notice) for notice in reading.notices if notice.refused] == [
        "line 3: '../x' is not read: it is missing, or lies outside the paper's folder",
        "a.tex line 1: 'main.tex' includes itself, and is read once",
    ]


@pytest.mark.parametrize(
    "content", [tar(SOURCES), gzip.compress(tar(SOURCES)), zipped(SOURCES)], ids=["tar", "gz", "zip"]
)
def test_an_archive_is_read_from_its_main_file_even_when_cut_off(content: bytes) -> None:
    whole, cut = Document("source", content), Document("source", content[: len(content) // 2])
    assert (latex.recognises(whole), latex.recognises(cut)) == (True, True)
    for document in (whole, cut):
        first = latex.read(document).tables[0].rows[0].cells[0]
        assert (first.text, first.locator) == ("Oak", "t/a.tex line 2")
    assert latex.read(whole).notices == ()
    assert ["cut off" in notice.message for notice in latex.read(cut).notices] == [True]


def test_a_single_gzipped_file_is_read() -> None:
    assert latex.read(Document("source", gzip.compress(paper(TABLE).encode()))).tables[0].locator == "line 3"


def test_members_that_lead_outside_are_refused() -> None:
    content = tar({"../a.tex": TABLE, "/b.tex": TABLE, "c.tex": "", "main.tex": paper("Text."), "old.tex": TABLE})
    reading = latex.read(Document("source", content))
    assert reading.tables == ()
    assert [(notice.locator, notice.refused) for notice in reading.notices] == [
        ("../a.tex", True),
        ("/b.tex", True),
        ("c.tex", True),
        ("old.tex", False),
    ]


def test_an_archive_past_the_limit_names_it(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(limits.UNPACKED, "most", 10)
    with pytest.raises(DocumentError, match="10 bytes unpacked"):
        latex.read(Document("source", zipped(SOURCES)))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("x", paper("Text."), True),
        ("x.txt", TABLE, True),
        ("x.tex", "\\section{Results}\nText.", True),
        ("x", f"# Notes\n\n```latex\n{paper(TABLE)}```\n", False),
        ("x", f"<html><pre>\n{paper(TABLE)}</pre></html>", False),
        ("x", r"Use `\begin{tabular}` here.", False),
        ("x.md", f"Text.\n\n{TABLE}", False),
        ("x.sty", TABLE, False),
        ("x", f"\\ProvidesClass{{x}}\n{TABLE}", False),
        ("x", "@article{key,\n title={A}}", False),
    ],
)
def test_latex_is_known_by_its_content(name: str, text: str, expected: bool) -> None:
    assert latex.recognises(Document(name, text.encode())) is expected


def test_other_archives_are_not_latex() -> None:
    contents = (zipped({"xl/workbook.xml": "<a/>"}), gzip.compress(b"a,b\n1,2\n"), tar({"a.csv": "a,b"}))
    assert [latex.recognises(Document("x", content)) for content in contents] == [False, False, False]


@pytest.mark.parametrize(
    "front",
    [
        r"\author{Author One\thanks{Equal.} \\ Big Company \\ \texttt{a@example.org} \And Author Two \\ Some Town}",
        r"\author{Author One$^{1,2}$ \quad Author Two$^{2}$ \\ $^1$Some University}",
        r"\icmlauthor{Author One}{a}\icmlauthor{Author Two}{b}\icmlaffiliation{a}{Big Company}",
        r"\author{\IEEEauthorblockN{Author One}\IEEEauthorblockA{Some Town}\and\IEEEauthorblockN{Author Two}}",
        r"\author{Author One}\affiliation{\institution{Big Company}}\author{Author Two}\acmDOI{10.1145/nnnnnnn}",
        r"\author{Author One\inst{1}\orcidID{0} \and Author Two\inst{2}}\institute{Big Company}",
    ],
)
def test_front_matter_gives_the_paper(front: str) -> None:
    front = r"\title{Oak:\\ A \textbf{Tree}\thanks{Funded.}}" + front.replace("Author", "Writer")
    text = paper(r"\begin{abstract}We grow.\end{abstract} See arXiv:2101.00001.", front)
    expected = PaperRecord(title="Oak: A Tree", authors=("Writer One", "Writer Two"), abstract="We grow.")
    assert latex.read(Document("x.tex", text.encode())).paper == expected


def test_an_abstract_and_a_doi_in_the_preamble_are_kept() -> None:
    text = paper("Text.", r"\title{Oak}\doi{10.1234/Oak.5}\begin{abstract}We grow.\end{abstract}")
    expected = PaperRecord(title="Oak", doi="10.1234/oak.5", abstract="We grow.")
    assert latex.read(Document("x.tex", text.encode())).paper == expected
