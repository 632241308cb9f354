"""What is known of a method or a benchmark itself?"""

from collections import defaultdict
from dataclasses import dataclass

from kg.ask import lookup
from kg.ask.engine import Engine
from kg.ask.listing import Row
from kg.ask.papers import fullest


@dataclass(frozen=True, slots=True, order=True)
class Named(Row):
    name: str
    id: str


@dataclass(frozen=True, slots=True)
class Profile(Row):
    id: str
    name: str
    spellings: tuple[str, ...]
    description: str | None
    size: str | None
    groups: tuple[str, ...]
    """The headings under which sources list it."""
    tasks: tuple[str, ...]
    code_urls: tuple[str, ...]
    weights_urls: tuple[str, ...]
    papers: tuple[Named, ...]
    """Those that introduce it."""
    member_of: tuple[Named, ...]
    members: tuple[Named, ...]
    """A method's sizes, or a benchmark's versions."""
    possible_matches: tuple[str, ...]


def profile(engine: Engine, kind: str, match: lookup.Match) -> Profile:
    facts: dict[str, list[Named]] = defaultdict(list)
    for row in engine.select("profile", node=[match.iri]):
        facts[row["property"].rpartition("#")[2]].append(Named(row["name"] or str(row["value"]), str(row["value"])))

    def texts(name: str) -> tuple[str, ...]:
        return tuple(sorted({each.name for each in facts[name]}))

    introducing = engine.select("introductions", work=[match.iri])
    members = tuple(Named(each.name, each.iri) for each in lookup.members(engine, [match]))
    alike = lookup.possible_matches(engine, match.name) if kind == "method" else []
    return Profile(
        id=match.iri,
        name=match.name,
        spellings=texts("spelling"),
        description=fullest(texts("description")),
        size=fullest(texts("size")),
        groups=texts("group"),
        tasks=texts("task"),
        code_urls=texts("code"),
        weights_urls=texts("weights"),
        papers=tuple(sorted(Named(row["title"], row["paper"]) for row in introducing)),
        member_of=(*facts["family"], *facts["versionOf"]),
        members=members,
        possible_matches=tuple(name for name in alike if name not in {each.name for each in members}),
    )
