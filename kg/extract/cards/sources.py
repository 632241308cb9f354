"""Whose number it is: the card's own, or one copied from the place that `source` names."""

import re
from dataclasses import dataclass

from kg.extract.cards.datasets import Settings, name_at
from kg.extract.paper_ids import paper_named
from kg.names import plain_key
from kg.names.registry import items, rows
from kg.records import ReportRecord, RunBy

OWN_REPORT = ReportRecord("model card")
_MODEL_PAGE = re.compile(r"https?://(?:huggingface\.co|hf\.co)/(?!datasets/|spaces/|papers/|blog/)([\w.-]+/[\w.-]+)")
_QUERY = re.compile(r"[?&](?:query|search)=([\w.-]+)(?:/|%2F)([\w.-]+)")


@dataclass(frozen=True, slots=True)
class Origin:
    report: ReportRecord | None = OWN_REPORT
    run_by: RunBy | None = None
    settings: Settings = ()
    label: str = ""
    prints_percentages: bool = False


def model_in_source(source: object) -> str | None:
    """The hub id in the address of a model's page, or of its row on a leaderboard."""
    url = name_at(source, "url") or ""
    found = _MODEL_PAGE.match(url) or _QUERY.search(url)
    return "/".join(found.groups()) if found else None


def read_origin(source: object, model: str) -> Origin:
    name, url = name_at(source, "name") or "", name_at(source, "url") or ""
    page = _MODEL_PAGE.match(url)
    is_own_page = page and plain_key(page[1].rpartition("/")[2]) == plain_key(model.rpartition("/")[2])
    if is_own_page or (not url and plain_key(name) in (plain_key(""), plain_key(OWN_REPORT.name))):
        return Origin()
    for board in rows("leaderboards"):
        if any(mark in url or mark.casefold() == name.casefold() for mark in items(board["known_by"])):
            settings = (("harness", board["harness"]), ("leaderboard", board["name"]))
            return Origin(None, RunBy.QUOTED, settings, board["name"], prints_percentages=True)
    paper = paper_named(url)
    report = ReportRecord(paper=paper, from_collection=True) if paper.arxiv_id or paper.doi else None
    return Origin(report, RunBy.QUOTED, label=url.partition("?")[0] or name)
