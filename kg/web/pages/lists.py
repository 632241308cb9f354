"""The views of the whole store: home, search, benchmarks, sources and the audit."""

import shlex
from collections import Counter

from kg.ask.formatting import counted
from kg.ask.search import Search
from kg.audit.flags import Flag
from kg.web.browse.cache import NotReadyError
from kg.web.browse.overview import by_task
from kg.web.browse.paging import paged
from kg.web.pages import markdown
from kg.web.pages.addresses import address
from kg.web.pages.visit import PAGE_SIZE, File, Page, Visit

_TASKS = 12
_LARGEST = 10
_BENCHMARKS_OF_A_TASK = 6
_HITS_OF_A_KIND = 8
_FLAGS = 25
_MOST_RESULTS_AUDITED_UNASKED = 3000


def first_steps(visit: Visit) -> Page:
    data = {"message": "The store is empty. `kg ingest PATH` fills it."}
    return Page("empty", "Nothing here yet", data, {"store": shlex.quote(str(visit.site.store.path))})


def known_flags(visit: Visit) -> list[Flag] | None:
    """A small store is audited unasked. A large one's audit would slow every page, so it waits for a visit."""
    if visit.browse.counts().results > _MOST_RESULTS_AUDITED_UNASKED:
        flags: list[Flag] | None = visit.browse.already_known("audit")
        return flags
    try:
        return visit.browse.of_store("audit", visit.graph.audit, visit.patience)
    except NotReadyError:
        return None


def home(visit: Visit) -> Page:
    counts = visit.browse.counts()
    if not (counts.sources or counts.results):
        return first_steps(visit)
    flags = known_flags(visit)
    tasks = paged(by_task(visit.browse.benchmarks(), _BENCHMARKS_OF_A_TASK), visit.page, _TASKS)
    largest = visit.browse.benchmarks()[:_LARGEST] if tasks.pages > 1 else []
    data = {"counts": counts, "flags": None if flags is None else len(flags), "largest": largest, "tasks": tasks}
    return Page("home", "Results", data)


def search(visit: Visit) -> Page:
    text, kind = visit.text("q"), visit.text("kind")
    hits = visit.browse.search(text or "")
    kinds = [kind] if kind else dict.fromkeys(hit.kind for hit in hits)
    by_kind = {name: [hit for hit in hits if hit.kind == name] for name in kinds}
    page, size = (visit.page, PAGE_SIZE) if kind else (1, _HITS_OF_A_KIND)
    found = {name: paged(own, page, size) for name, own in by_kind.items() if own}
    return Page("search", f"Search for {text}" if text else "Search", {"text": text, "kind": kind, "hits": found})


def benchmarks(visit: Visit) -> Page:
    task, metric, listed = visit.text("task"), visit.text("metric"), visit.browse.benchmarks()
    title = "Benchmarks"
    if task:
        listed = [each for each in listed if task in (each.tasks or ("none",))]
        title = "Benchmarks with no task recorded" if task == "none" else f"Benchmarks for {task}"
    if metric:
        measured = visit.browse.measured_by(metric)
        listed, title = [each for each in listed if each.id in measured], f"{title} measured by {metric}"
    return Page("benchmarks", title, {"benchmarks": paged(listed, visit.page, 2 * PAGE_SIZE)})


def sources(visit: Visit) -> Page:
    text, only, every = visit.text("q"), visit.text("only"), visit.browse.sources()
    words = Search(text)
    kept = [
        each
        for each in every
        if (not text or words.finds(each.name, each.title, each.format)) and (only != "coverage" or each.coverage)
    ]
    kept.sort(key=lambda each: -(each.results + each.findings))
    return Page("sources", "Sources", {"sources": paged(kept, visit.page, PAGE_SIZE), "notes": every.notes})


def audit(visit: Visit) -> Page:
    if visit.text("show") == "quarantine":
        problems = visit.browse.of_store("problems", visit.graph.validate, visit.patience)
        return Page("quarantine", "Quarantine", {"problems": paged(problems, visit.page, PAGE_SIZE)})
    flags, code = visit.browse.of_store("audit", visit.graph.audit, visit.patience), visit.text("code")
    data = {
        "codes": dict(Counter(each.code for each in flags)),
        "flags": paged([each for each in flags if code in (None, each.code)], visit.page, _FLAGS),
        "quarantined": visit.browse.counts().quarantined,
        "notes": flags.notes,
    }
    return Page("audit", "Audit", data)


def llms(visit: Visit) -> File:
    lines = [
        "# Results",
        "",
        "> Machine-learning results, each with its source. Compare two numbers only if they stand in one group.",
        "",
        "Add `.md` or `.json` to any page's address. `/sparql` takes SPARQL 1.1 queries.",
        "",
        "## Benchmarks",
        "",
    ]
    for each in sorted(visit.browse.benchmarks(), key=lambda each: each.name.casefold()):
        about = [*map(markdown.escaped, each.tasks), counted(each.results, "result"), counted(each.methods, "method")]
        link = markdown.link(markdown.escaped(each.name), f"{address(each.id, 'benchmark')}.md")
        lines.append(f"- {link}: {', '.join(about)}")
    others = (f"- [{name}](/{name.lower()}.md)" for name in ("Papers", "Effects", "Audit", "Sources"))
    return File("\n".join([*lines, "", "## Optional", "", *others, ""]), "text/plain")
