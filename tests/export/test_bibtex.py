import re

import pytest

import kg
from kg.export.bibtex import citation_key
from kg.rdf.terms import PREFIXES

ENTRY = r"""@inproceedings{any,
  title = {Q\&A at 100\%: $\beta$-Nets for Caf\'e_Data},
  author = {M{\"u}ller, Ada and {Salt and Pepper Lab}},
  booktitle = {Workshop on R\&D}, year = 2021, month = mar, eprint = {2103.01234}, doi = {10.1000/a_b}
}"""


def keys(entries):
    return re.findall(r"^@misc\{(.*),$", entries, re.MULTILINE)


def test_an_entry_holds_recorded_fields_only(graph, add):
    add("r.csv", {"paper": "A Bare Title"})
    assert graph.bibtex().splitlines()[1:] == ["  title = {{A Bare Title}},", "}"]


def test_entries_read_back_as_the_same_papers(graph, tmp_path):
    (tmp_path / "in.bib").write_text(ENTRY)
    graph.ingest("in.bib")
    entries = graph.bibtex()
    assert keys(entries) == ["arxiv-2103.01234"]
    assert r"author = {Ada M{\"{u}}ller and {Salt and Pepper Lab}}," in entries
    (tmp_path / "out.bib").write_text(entries)
    with kg.open(tmp_path / "again") as again:
        again.ingest("out.bib")
        assert again.bibtex() == entries


def test_keys_are_those_that_the_table_cites(examples, cli):
    cited = re.findall(r"\\cite\{(.*?)\}", examples.latex(examples.leaderboard("MMLU")))
    assert len(cited) == 2
    assert keys(cli("bibtex", "--benchmark", "MMLU", "--store", examples.path).out) == sorted(cited)


def test_a_key_stays_as_the_store_grows_and_like_titles_differ(graph, add):
    add("one.csv", {"paper": "A Long Study of Many Things, Part One"})
    (first,) = keys(graph.bibtex())
    add("two.csv", {"method": "B", "paper": "A Long Study of Many Things, Part Two"})
    assert keys(graph.bibtex(method="A")) == keys(graph.bibtex("A Long Study of Many Things, Part One")) == [first]
    assert len(set(keys(graph.bibtex()))) == 2


def test_a_key_is_plain_whatever_the_id_holds():
    assert re.fullmatch(r"paper-[0-9a-f]{8}", citation_key(PREFIXES["paper"] + "%E5%8D%83%7B"))


def test_results_without_a_paper_are_named(graph, add):
    add("me@home.csv", {})
    with pytest.raises(kg.ExportError, match=r"No paper is recorded for results from: me@home\.csv"):
        graph.bibtex(benchmark="Board")
    add("cited.csv", {"method": "B", "paper": "A Title"})
    assert graph.bibtex(benchmark="Board").startswith("% No paper is recorded for results from: me at home.csv.\n")


@pytest.mark.external
def test_bibtex_takes_any_title(graph, add, awkward_names, typeset, tmp_path):
    (tmp_path / "in.bib").write_text(ENTRY)
    graph.ingest("in.bib")
    titles = [*awkward_names, "https://example.org/a_b%20{c}#d"]
    add("r.csv", *({"method": f"Net {number}x", "paper": title} for number, title in enumerate(titles)))
    typeset(graph.latex(graph.results()) + r"\nocite{*}", graph.bibtex())
    assert (tmp_path / "paper.bbl").read_text().count(r"\bibitem") == len(titles) + 1


def test_a_shortened_list_of_authors_stays_shortened_and_a_preprint_is_in_no_book(graph, tmp_path):
    entry = "@article{a, title={Herons}, author={Ada Reiher and others}, journal={arXiv preprint arXiv:2103.01234}}"
    (tmp_path / "in.bib").write_text(entry)
    graph.ingest("in.bib")
    assert "author = {Ada Reiher and others}," in graph.bibtex()
    assert "booktitle" not in graph.bibtex()
