import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.errors import DocumentError
from kg.extract.bibliography import bibtex, paper_list
from kg.extract.registry import extract
from kg.read.document import Document
from kg.records import BenchmarkRecord, Extraction, PaperRecord

BIBTEX = r"""% @misc{hidden, title = {Commented out}}
@string{birds = "Birds"}
@InProceedings{wade,
  Title = {{W}ading at 50% of the {C}ost: $\alpha$ \& \emph{more}},
  author = {M{\"u}ller, J\'{e}r\^ome and van der Reiher, Ada and {Pond and Lake Group} and others},
  booktitle = "Proc. of " # birds # { \#2},
  year = 2021, month = jan,
  doi = {10.1234/AB\_C},
  url = {https://example.org/~a/b_c},
}
@article{broken,
  title = {Never closed,
@article{last, title = {Last}}
"""
ANTHOLOGY = """<?xml version='1.0' encoding='UTF-8'?>
<collection id="2021.birds"><volume id="main">
<meta><booktitle>Proceedings of <fixed-case>B</fixed-case>irds</booktitle><month>June</month><year>2021</year></meta>
<paper id="1"><title><fixed-case>W</fixed-case>ading with <tex-math>k</tex-math> Legs</title>
<author><first>Ada</first><last>Egret</last><affiliation>Pond</affiliation></author>
<abstract>They <i>do</i> wade.</abstract><url>2021.birds-main.1</url><doi>10.1234/birds.1</doi>
<pwccode url="https://example.org/wade">wade</pwccode><pwccode url="" additional="true"/>
<pwcdataset url="https://example.org/ponds">Ponds</pwcdataset></paper>
<paper id="2"><title>Second</title></paper>
</volume></collection>
"""


def read(text: str) -> Extraction:
    return extract(Document("papers", text.encode()))[1]


def test_bibtex_macros_accents_and_braces_are_resolved() -> None:
    assert read(BIBTEX).profiles[0].paper == PaperRecord(
        "Wading at 50% of the Cost: α & more",
        doi="10.1234/ab_c",
        url="https://example.org/~a/b_c",
        venue="Proc. of Birds #2",
        date="2021-01",
        authors=("Jérôme Müller", "Ada van der Reiher", "Pond and Lake Group", "et al."),
    )


def test_a_bad_entry_is_refused_with_its_line_and_the_next_is_read() -> None:
    found = read(BIBTEX)
    assert [profile.paper.title for profile in found.profiles[1:]] == ["Last"]
    assert [(notice.locator, notice.refused) for notice in found.notices] == [("line 11", True)]


def test_a_missing_comma_is_no_part_of_a_title() -> None:
    found = read("@misc{a, title = {A}\n year = {2020}}\n@misc{b, title = {B}}")
    assert [profile.paper.title for profile in found.profiles] == ["B"]
    assert found.notices[0].locator == "line 1"


@pytest.mark.parametrize(
    "field",
    [
        "eprint = {2101.00001v3}",
        "journal = {arXiv preprint arXiv:2101.00001}",
        "journal = {CoRR}, volume = {abs/2101.00001}",
        "url = {https://arxiv.org/pdf/2101.00001.pdf}",
        "doi = {10.48550/ARXIV.2101.00001}",
        "note = {arXiv: 2101.00001 [cs]}",
    ],
)
def test_an_arxiv_id_is_found_in_any_usual_field(field: str) -> None:
    assert read(f"@article{{a, title = {{A}}, {field}}}").profiles[0].paper.arxiv_id == "2101.00001"


def test_a_repeated_key_and_a_crossref_are_read() -> None:
    found = read("@misc{a, title={A}, crossref={p}}\n@misc{a, title={B}}\n@proceedings{p, title={Birds}, year=2020}")
    assert [profile.paper for profile in found.profiles[:2]] == [
        PaperRecord("A", venue="Birds", date="2020"),
        PaperRecord("B"),
    ]


def test_macros_that_double_each_other_meet_a_limit() -> None:
    macros = "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(25))
    assert "the limit of 500,000" in read("@string{m0 = {ab}}\n" + macros).notices[0].message


def test_a_readme_with_a_citation_is_no_bibliography() -> None:
    assert not bibtex.recognises(Document("README.md", b"# Heron\n\n@misc{a, title = {A}}\n"))


@given(st.integers(60, len(BIBTEX)), st.sampled_from(["", "{", "}", '"', "#", "\\", "$", ",", "\\frac"]))
def test_damage_to_bibtex_spares_the_entries_before_it(at: int, stray: str) -> None:
    found = read("@misc{first, title = {First}}\n" + BIBTEX[:at] + stray + BIBTEX[at + 1 :])
    assert found.profiles[0].paper == PaperRecord("First")


def test_an_anthology_paper_keeps_inline_markup_and_its_volume() -> None:
    profile = read(ANTHOLOGY).profiles[0]
    assert profile.datasets == (BenchmarkRecord("Ponds"),)
    assert profile.paper == PaperRecord(
        "Wading with k Legs",
        doi="10.1234/birds.1",
        url="https://aclanthology.org/2021.birds-main.1",
        external_id="2021.birds-main.1",
        venue="Proceedings of Birds",
        date="2021-06",
        authors=("Ada Egret",),
        abstract="They do wade.",
        code_urls=("https://example.org/wade",),
    )


def test_a_cut_off_anthology_gives_its_whole_papers() -> None:
    found = read(ANTHOLOGY[: ANTHOLOGY.index("cond")])
    assert (len(found.profiles), found.notices[0].locator, found.notices[0].refused) == (1, "line 9", True)


def test_xml_entities_are_not_expanded() -> None:
    with pytest.raises(DocumentError, match="declares entities"):
        read(ANTHOLOGY.replace("<collection", '<!DOCTYPE collection [<!ENTITY a "b">]><collection'))


def test_json_lines_are_read_around_a_bad_line() -> None:
    line = json.dumps({"id": "2101.00001", "title": "A", "abstract": "B", "authors": "Ada Egret, Bo Stork and Cy Ibis"})
    found = read(f"{line}\n{{oops\n[1]\n{line}")
    paper = PaperRecord(
        "A", "2101.00001", external_id="2101.00001", authors=("Ada Egret", "Bo Stork", "Cy Ibis"), abstract="B"
    )
    assert [profile.paper for profile in found.profiles] == [paper, paper]
    assert [notice.locator for notice in found.notices] == ["line 2", "line 3"]


def test_a_reference_managers_csv_is_read() -> None:
    found = read(
        'Title,Author,Publication Year,DOI,Abstract Note\nA,"Egret, Ada; Stork, Bo",2020,10.1234/x,"B\nC"\n,,1999,,D\n'
    )
    paper = PaperRecord("A", doi="10.1234/x", date="2020", authors=("Ada Egret", "Bo Stork"), abstract="B C")
    assert [profile.paper for profile in found.profiles] == [paper]
    assert [str(notice) for notice in found.notices] == ["line 4: the paper has no title, id or address"]


def test_a_results_file_with_abstracts_stays_a_results_file() -> None:
    assert not paper_list.recognises(Document("r.csv", b"method,benchmark,metric,value,title,abstract\nA,B,F1,1,T,U\n"))
