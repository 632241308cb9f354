"""The views that weigh evidence: comparisons, papers, ideas and effects."""

import threading
from collections import Counter

from kg.ask.listing import Listing
from kg.ask.pairs import telling_settings
from kg.ask.similarity.rows import SimilarPaper
from kg.errors import KgError, StoreError
from kg.web.browse.overview import topic_tree
from kg.web.browse.paging import paged
from kg.web.pages.visit import PAGE_SIZE, Page, Visit

_EFFECTS = 30
# One embedding model in memory at a time.
_EMBEDDING = threading.Lock()


def compare(visit: Visit) -> Page:
    """A board's check boxes send `pick`, and the form sends `a` and `b`."""
    sides = visit.parameters.getlist("pick") or [each for name in "ab" if (each := visit.text(name))]
    if len(sides) != 2:
        problem = f"Pick two to compare, not {len(sides)}." if sides else None
        return Page("compare", "Compare", {"comparisons": None, "problem": problem}, {"sides": [*sides, "", ""]})
    found = visit.browse.of_part(("compare", *sides), lambda: visit.graph.compare(*sides), visit.patience)
    decided_first = sorted(found, key=lambda each: each.better is None)
    data = {
        "outcomes": dict(Counter(each.better or each.verdict for each in found)),
        "comparisons": paged(decided_first, visit.page, PAGE_SIZE),
        "notes": found.notes,
    }
    names = [found[0].a.method, found[0].b.method] if found else sides
    swept = telling_settings((each.a, each.b) for each in found)
    return Page("compare", " against ".join(names), data, {"sides": names, "swept": swept})


def papers(visit: Visit) -> Page:
    """A topic is its path, as `topic=Vision&topic=Detection`, and `about` finds words in any part of one."""
    text, about, topic = visit.text("q"), visit.text("about"), tuple(filter(None, visit.parameters.getlist("topic")))
    every = visit.browse.of_store("papers", visit.graph.papers, visit.patience)
    found = every
    if text or about:
        found = visit.browse.of_part(("papers", text, about), lambda: visit.graph.papers(text, about))
    under = [each for each in found if each.topic[: len(topic)] == topic]
    # Those that are mapped, then the newest, and last those that have a bare id for a title.
    under.sort(key=lambda each: (bool(each.topic), " " in each.title, each.date or ""), reverse=True)
    data = {
        "topic": topic,
        "topics": topic_tree(every),
        "papers": paged(under, visit.page, PAGE_SIZE),
    }
    return Page("papers", topic[-1] if topic else about or "Papers", data)


def idea(visit: Visit) -> Page:
    """The model is loaded, and perhaps downloaded, only for a text or a paper that is sent from this site or typed."""
    text, paper = visit.text("text"), visit.text("paper")

    def nearest() -> Listing[SimilarPaper]:
        with _EMBEDDING:
            found = visit.graph.idea(text) if text else visit.graph.similar(paper or "")
        return Listing(found, found.notes)

    title = "Papers near in meaning" if paper else "Check an idea"
    data: dict[str, object] = {"text": text, "papers": None, "notes": (), "problem": None}
    if not (text or paper) or visit.is_cross_site:
        return Page("idea", title, data)
    try:
        found = visit.browse.of_part(("idea", text, paper), nearest, visit.patience)
    except StoreError:
        raise
    except KgError as error:
        return Page("idea", title, data | {"problem": str(error)}, status=503 if text else 400)
    return Page("idea", title, data | {"papers": found, "notes": found.notes})


def effects(visit: Visit) -> Page:
    text = visit.text("q")
    if text:
        found = visit.browse.of_part(("effects", text), lambda: visit.graph.effects(text), visit.patience)
    else:
        found = visit.browse.of_store("effects", visit.graph.effects, visit.patience)
    return Page("effects", "Effects", {"effects": paged(found, visit.page, _EFFECTS), "notes": found.notes})
