"""What a research map says of its paper: what it introduces, its set-up, what it builds on and its neighbours."""

import re
from decimal import Decimal

from kg.extract.sites.research_map.effects import Effect
from kg.extract.sites.research_map.name_lists import split_metrics, split_names
from kg.extract.sites.research_map.sections import APPROACH, CLOSEST, PROBLEM, SETUP, Sections
from kg.names import benchmark_name, method_name
from kg.read.lines import Line
from kg.records import BenchmarkRecord, MethodRecord, MetricRecord, Neighbour, PaperProfile, PaperRecord, SetupLine

_INTRODUCES = re.compile(
    r"\b(?i:introduces?|proposes?|presents?|releases?|develops?|builds|constructs|creates) (?:the )?"
    r"(?P<name>[^\s,:(]{1,60}(?: [A-Z0-9][^\s,:(]{0,40}){0,5})(?: \((?P<short>[^()]{1,60})\))?(?P<rest>.{0,400})"
)
_CLAUSE_END = re.compile(r" (?:that|which|for|to|with|of|across|using|where|by|from|on|in|and|trained|built) |[.;] ")
_BENCHMARK_NOUN = re.compile(r"\b(?:benchmark|data ?set|corpus|test ?bed|(?:test|evaluation) (?:set|suite))\b", re.I)
_BENCHMARK_NAME = re.compile(r"(?i:bench|dataset|corpus)|Eval\b|QA\b")
_ITEMS = "question|example|sample|item|problem|instance|query|prompt"
_EXACT_SIZE = re.compile(rf"(?<![\w.,~≈>+-])(\d{{1,3}}(?:,\d{{3}}){{1,3}}|\d{{1,12}})-(?:{_ITEMS})\b")
_ROUGHLY = ("about", "over", "nearly", "roughly", "approximately", "around", "than", "~")
_SIMILARITY = re.compile(r"(?:^|· ?)similarity:? (-?\d(?:\.\d{1,9})?)$")
_YEAR = re.compile(r"(?:^| )((?:19|20)\d\d)\b")


def read_profile(
    paper: PaperRecord, topics: tuple[str, ...], summary: str | None, sections: Sections, effects: list[Effect]
) -> PaperProfile:
    lists = _setup_lists(sections.lines(SETUP))
    others = (lines for heading, lines in sections.named.items() if heading != SETUP)
    prose = "\n".join([summary or "", *(line.text for lines in others for line in lines)])
    known = {name for effect in effects for name in (effect.subject, effect.scope) if name}

    def text(heading: str) -> str:
        return lists[heading][1].text if heading in lists else ""

    datasets, benchmarks, baselines, bases = (
        split_names(text(heading), prose, known) for heading in ("datasets", "benchmarks", "baselines", "builds on")
    )
    metrics = split_metrics(text("metrics"), {effect.metric for effect in effects if effect.metric})
    introduced = _introduced(summary or "", {*datasets, *benchmarks})
    return PaperProfile(
        paper=paper,
        topics=topics,
        summary=summary,
        problem=sections.paragraph(PROBLEM),
        approach=sections.paragraph(APPROACH),
        introduces=(introduced,) if introduced else (),
        builds_on=tuple(_base(name, {*datasets, *benchmarks}, set(baselines), introduced) for name in bases),
        builds_on_locator=lists["builds on"][0].locator if "builds on" in lists else None,
        datasets=tuple(map(BenchmarkRecord, datasets)),
        benchmarks=tuple(map(BenchmarkRecord, benchmarks)),
        metrics=tuple(map(MetricRecord, metrics)),
        baselines=tuple(map(MethodRecord, baselines)),
        setup_lines=tuple(setup for _, setup in lists.values()),
        closest=tuple(_neighbour(line.text) for line in sections.items(CLOSEST) if line.text),
    )


def _setup_lists(lines: list[Line]) -> dict[str, tuple[Line, SetupLine]]:
    lists: dict[str, tuple[Line, SetupLine]] = {}
    first, heading = None, "Setup"
    for line in lines:
        label, colon, rest = line.text.partition(":")
        if colon and len(label) < 30:
            first, heading = line, label.strip()
        else:
            rest = line.text
        earlier = lists[heading.casefold()][1].text if heading.casefold() in lists else ""
        text = f"{earlier} {rest.strip()}".strip()
        if text and text.casefold() not in ("none", "n/a", "-", "—"):
            lists[heading.casefold()] = (first or line, SetupLine(heading, text))
    return lists


def _introduced(summary: str, benchmarks: set[str]) -> MethodRecord | BenchmarkRecord | None:
    found = _INTRODUCES.search(summary)
    if found is None or (found["name"].islower() and not found["rest"].startswith((", a", ": a"))):
        return None
    name, short, rest = found["name"].rstrip("."), found["short"], found["rest"]
    # "Presents Transformer-based models" describes, and names nothing.
    if rest[:1] == " " and not _CLAUSE_END.match(rest) and not re.match(r" (?:[-–—]|benchmark|dataset)", rest):
        return None
    if short and " " not in short and len(short) < len(name) and not short.islower():
        name = short
    what = _CLAUSE_END.split(rest.lstrip(",:–— "), maxsplit=1)[0]
    if name in benchmarks or _BENCHMARK_NOUN.search(what) or _BENCHMARK_NAME.search(name):
        return BenchmarkRecord(name, size=_exact_size(what))
    return MethodRecord(name)


def _exact_size(text: str) -> int | None:
    sizes = [found for found in _EXACT_SIZE.finditer(text) if not text[: found.start()].rstrip().endswith(_ROUGHLY)]
    return int(sizes[0][1].replace(",", "")) if len(sizes) == 1 else None


def _base(
    name: str, benchmarks: set[str], methods: set[str], introduced: MethodRecord | BenchmarkRecord | None
) -> MethodRecord | BenchmarkRecord:
    if name in methods:
        return MethodRecord(name)
    if name in benchmarks or benchmark_name(name).is_registered or _BENCHMARK_NAME.search(name):
        return BenchmarkRecord(name)
    method = method_name(name)
    is_method = method.size or method.name.preferred or any(other.startswith(f"{name}-") for other in methods)
    return BenchmarkRecord(name) if isinstance(introduced, BenchmarkRecord) and not is_method else MethodRecord(name)


def _neighbour(text: str) -> Neighbour:
    opening = _last_bracket(text)
    details = text[opening + 1 :].removesuffix(")") if opening > 0 else ""
    similarity = _SIMILARITY.search(details)
    venue = (details[: similarity.start()] if similarity else details.partition("·")[0]).strip()
    year = _YEAR.search(venue)
    if not similarity and not year:
        return Neighbour(PaperRecord(title=text))
    venue = (venue[: year.start()] + venue[year.end() :] if year else venue).strip()
    paper = PaperRecord(title=text[:opening].strip(), venue=venue or None, date=year[1] if year else None)
    return Neighbour(paper, Decimal(similarity[1]) if similarity and text.endswith(")") else None)


def _last_bracket(text: str) -> int:
    """Where the closing brackets of an item open; a venue may have brackets of its own."""
    depth = 0
    for index in range(len(text) - 1, -1, -1):
        depth += (text[index] == ")") - (text[index] == "(")
        if text[index] == "(" and depth <= 0:
            return index
    return -1
