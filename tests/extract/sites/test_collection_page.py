from kg.extract import extract
from kg.read.document import Document
from kg.records import Direction, Extraction, MetricRecord, PaperRecord, ReportRecord, RunBy

SITE = "https://example.org/research"
OPENING = f"""# Talk on Trains on Reed (test)
Source: [Talk on Trains on Reed (test)](<{SITE}/sota/reed>)
Data updated: 2025-06-01T07:00:00.000Z
Speech from carriages.
| Scope | Recorded value |
| --- | --- |
| Task | Talk on Trains |
| Metric | Drift |
| Unit | Not recorded |
| Direction | Lower is better |
| Results loaded | 3 of 1,040 |
## Metrics
- [Drift](<{SITE}/sota/reed.md>): Lower is better; unit: Not recorded.
- [Hit: strict](<{SITE}/sota/reed.md>): Higher is better; unit: PERCENT.
## Recorded results
"""
TABLE = """| Method | Drift | Result date | Report paper |
| --- | --- | --- | --- |
| Wren | 1.5 | 2025-02-03 | p1 |
| Wren | 2.5 | Not recorded | p2 |
| Lark | 3 | Not recorded | Not recorded |
"""
SECTIONS = f"""### Wren
Drift: 2.5. Result ID: b.
[Reporting paper](<{SITE}/paper/p2.md>)
[Method origin paper](<{SITE}/paper/p1.md>)
Recorded evaluation configuration: {{"Beam":1.0,"LM":false,"Note":null}}. Not an independent reproduction.
### Wren
Drift: 1.5. Result ID: a.
[Reporting paper](<{SITE}/paper/p1.md>)
[Implementation](<https://example.org/wren>)
Recorded evaluation configuration: {{"Beam":"5. or so"}}. This record asserts independent reproduction.
### Lark
Drift: 3. Result ID: c.
Recorded evaluation configuration: Not recorded.
Page 2 of 347.
"""
FIRST_PAPER = PaperRecord(url=f"{SITE}/paper/p1.md", external_id="p1")


def read(text: str) -> Extraction:
    kind, found = extract(Document("any", text.encode()))
    assert kind == "collection-page"
    return found


def test_rows_and_sections_are_the_same_results() -> None:
    found = read(OPENING + TABLE + SECTIONS)
    assert [(r.locator, r.external_id, r.settings, r.run_by, r.date) for r in found.results] == [
        ("line 18", "a", (("Beam", "5. or so"),), RunBy.INDEPENDENT, "2025-02-03"),
        ("line 19", "b", (("Beam", "1.0"), ("LM", "false")), None, None),
        ("line 20", "c", (), None, None),
    ]
    assert found.notices == ()


def test_the_page_declares_its_metrics_and_coverage() -> None:
    found = read(OPENING + TABLE + SECTIONS)
    assert [declared.metric for declared in found.declarations] == [
        MetricRecord("Drift", Direction.LOWER),
        MetricRecord("Hit: strict", Direction.HIGHER, "PERCENT"),
    ]
    assert [(c.held, c.total, c.page, c.pages) for c in found.coverage] == [(3, 1040, 2, 347)]
    assert (found.url, found.date) == (f"{SITE}/sota/reed", "2025-06-01")
    assert (found.results[0].benchmark.name, found.results[0].benchmark.task) == ("Reed (test)", "Talk on Trains")


def test_a_paper_is_the_same_record_wherever_it_is_named() -> None:
    first, second, third = read(OPENING + TABLE + SECTIONS).results
    assert first.report == ReportRecord(paper=FIRST_PAPER, from_collection=True)
    assert second.method.origin == FIRST_PAPER
    assert third.report is None
    assert read(OPENING + TABLE).results[0].report == first.report


def test_sections_are_read_without_the_table() -> None:
    found = read(OPENING + SECTIONS)
    assert [(r.method.name, str(r.value), r.locator) for r in found.results] == [
        ("Wren", "2.5", "line 17"),
        ("Wren", "1.5", "line 22"),
        ("Lark", "3", "line 27"),
    ]


def test_a_section_that_disagrees_with_its_row_is_reported() -> None:
    found = read(OPENING + TABLE + SECTIONS.replace("Drift: 3.", "Drift: 4."))
    assert str(found.results[2].value) == "3"
    assert list(map(str, found.notices)) == [
        "line 20: the value of 'Lark' is '3' in the table and '4' in its section (line 32); the table's is kept"
    ]


def test_a_cut_off_page_holds_less_than_it_says() -> None:
    found = read(OPENING + TABLE[: TABLE.index("2.5") + 1])
    assert [(notice.locator, notice.refused) for notice in found.notices] == [("line 19", True)]
    assert [(c.held, c.total) for c in found.coverage] == [(1, 1040)]
