"""The examples in the README and the docs run, and print what the page shows.

In a `console` block, each line that a `$ kg` command is followed by must be in its output, in that order; a line of
three dots stands for any others. A `pycon` block is a doctest, and a block with a `title=` is saved under that name.
A page's blocks share one folder, which holds `examples/`.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(
    r"^```(console|pycon|csv|json|markdown|latex|yaml)(?: title=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL
)
FENCED = re.compile(r"^```.*?^```$", re.MULTILINE | re.DOTALL)


def squeezed(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip(" ─")]


def run_console(block, cli):
    for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        assert program == "kg"
        ran = cli(*arguments)
        printed = iter(squeezed(ran.err + ran.out))
        assert [line for line in squeezed(shown) if line != "..." and line not in printed] == [], ran.err + ran.out
        assert ran.code != 2 or squeezed(shown), ran.err


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_the_examples_on_a_page_run(page, cli, example_folder, tmp_path):
    shutil.copytree(example_folder, tmp_path / "examples")
    names = {}
    for language, title, block in BLOCK.findall(page.read_text()):
        if title:
            (tmp_path / title).write_text(block)
        elif language == "console":
            run_console(block, cli)
        elif language == "pycon":
            test, report = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0), []
            runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
            assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
            names = test.globs


def anchors(page):
    """The fragments that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.+)$", FENCED.sub("", page.read_text()), flags=re.MULTILINE)
    return {re.sub(r"\]\(.*?\)|[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page):
    prose = re.sub(r"`[^`]*`", "", FENCED.sub("", page.read_text()))
    for link in re.findall(r"\]\((?!https?:)([^)]+)", prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_on_a_page_lead_somewhere(page):
    assert list(broken_links(page)) == []


def test_a_link_to_a_missing_page_or_heading_is_broken(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("## A paper's `rows`\n```sh\n# code\n```\n[1](#a-papers-rows) [2](a.md#code) [3](b.md)")
    assert list(broken_links(page)) == ["a.md#code", "b.md"]


def test_the_readme_links_to_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []
