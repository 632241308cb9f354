"""A researcher's visit, in a real browser on a real server."""

import csv
import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import kg
from tests.waiting import PATIENCE

RESULTS = """method,benchmark,metric,value,unit,shots,harness
Alpha-7B,Riddles,accuracy,61.50,percent,5,lab
Beta-7B,Riddles,accuracy,58.25,percent,5,lab
Gamma-70B,Riddles,accuracy,72.00,percent,0,lab
Alpha-7B,Riddles,accuracy,40.10,percent,0,lab
<img src=x onerror=alert(1)>,Puzzles,accuracy,12.5,percent,0,lab
"""
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        (pytest.fail if "CI" in os.environ else pytest.skip)("the browser tests need `chromium` on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET, timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def address(browser, serving, tmp_path_factory):
    folder = tmp_path_factory.mktemp("visit")
    (folder / "lab.csv").write_text(RESULTS)
    kg.open(folder / "store").ingest(folder / "lab.csv")
    with serving(folder / "store") as server:
        yield server.address


@pytest.fixture
def page(browser, address):
    """A test fails if a script fails, the content policy blocks anything, or a page asks another host."""
    faults = []
    with browser.new_context(base_url=address) as context:
        context.set_default_timeout(PATIENCE * 1000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(f"{address}/") or faults.append(request.url))
        yield page
    assert faults == []


def row_with(page, value):
    return page.get_by_role("row").filter(has_text=value)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name, exact=True).first.click()
    return started.value.path().read_text()


def test_from_a_search_to_the_line_of_the_source(page):
    page.goto("/")
    page.get_by_role("searchbox").fill("riddle")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("/search"))
    page.get_by_role("link", name="Riddles", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Riddles")
    expect(page.get_by_role("heading", name=re.compile(r"Group \d"))).to_have_count(2)

    page.get_by_label("Shots", exact=True).select_option("5")
    page.get_by_role("button", name="Filter").click()
    expect(row_with(page, "72.00")).to_have_count(0)

    for value in ("61.50", "58.25"):
        row_with(page, value).get_by_role("checkbox").check()
    page.get_by_role("button", name="Compare").click()
    verdict = page.get_by_role("region", name="Verdict")
    expect(verdict.get_by_role("heading")).to_have_text("Comparable")
    expect(verdict).to_contain_text("Alpha-7B is better by 3.25 points")

    page.get_by_role("link", name="lab.csv, line 3").click()
    expect(page.get_by_label("Lines of the source")).to_contain_text("Beta-7B,Riddles,accuracy,58.25,percent,5,lab")
    expect(page.locator("mark")).to_have_text("58.25")


def test_rows_of_two_groups_are_not_comparable(page):
    page.goto("/benchmark/riddles")
    for value in ("61.50", "72.00"):
        row_with(page, value).get_by_role("checkbox").check()
    page.get_by_role("button", name="Compare").click()
    verdict = page.get_by_role("region", name="Verdict")
    expect(verdict.get_by_role("heading")).to_have_text("Not comparable")
    expect(verdict).to_contain_text("shots differs")


def test_a_filtered_board_is_downloaded(page):
    page.goto("/benchmark/riddles?setting.shots=5")
    rows = csv.DictReader(download(page, "CSV").splitlines())
    assert [(row["method"], row["value"]) for row in rows] == [("Alpha-7B", "61.5"), ("Beta-7B", "58.25")]


def test_a_query_is_mended_run_and_downloaded(page):
    page.goto("/query")
    page.get_by_label("SPARQL query").fill("SELECT ?value {\n?result kg:value }")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("alert")).to_contain_text("line 2")
    expect(page.locator("mark")).to_have_text("?result kg:value }")

    page.get_by_label("SPARQL query").fill("SELECT (MAX(?value) AS ?best) { ?result kg:value ?value }")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("cell")).to_have_text(["72"])
    assert download(page, "CSV").split() == ["best", "72"]


def test_a_documents_markup_stays_text_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/benchmark/puzzles")
    expect(row_with(page, "12.5")).to_contain_text("<img src=x onerror=alert(1)>")
    assert page.locator("main img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
