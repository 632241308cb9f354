"""What a caption or a table of the data sets says outright of the metric."""

from collections.abc import Collection

from kg.extract.paper.prose import sentences
from kg.extract.tables.candidates import Candidate, related
from kg.extract.tables.doubts import LIKELY, SURE
from kg.extract.tables.measures import Choice
from kg.extract.tables.pool import Pool, cached_names_in
from kg.extract.tables.subjects import usual_direction
from kg.extract.tables.words import is_a
from kg.extract.weights import Features
from kg.names.usage import usage_key
from kg.records import Direction

_PAIRED, _COINED, _LISTED = (
    "the caption pairs it with the benchmark",
    "coined for the benchmark",
    "listed for the benchmark",
)
_ENDS_ITS_PHRASE = frozenset(
    f"close, before {word}"
    for word in (*"().,:;$", "on", "of", "for", "in", "at", "and", "with", "results", "scores", "values", "comparison")
)


def _coined_for(benchmark: str, candidates: dict[str, Candidate], caption: str) -> str | None:
    """The paper's own metric, if it is the only one in the caption's sentence on the benchmark."""
    sentence = next(
        (each for each in sentences(caption) if usage_key(benchmark) in usage_key(each) and " report " in each), ""
    )
    named = {each.text for each in cached_names_in(sentence)}
    metrics = [
        each
        for each in candidates.values()
        if each.name in named and (each.is_known_in_caption or "spelt out as one" in each.evidence)
    ]
    return metrics[0].name if len(metrics) == 1 and not metrics[0].is_known_in_caption else None


def said_of_benchmark(
    benchmark: str | None, listed: str | None, candidates: dict[str, Candidate], caption: str, pool: Pool
) -> dict[str, Features]:
    """For each candidate. `listed` is the metric that a table of the data sets gives the benchmark."""
    named = {key for key, each in candidates.items() if each.is_known_in_caption}
    paired = pool.said_with(benchmark, caption) & named if benchmark and len(named) > 1 else set()
    coined = _coined_for(benchmark, candidates, caption) if benchmark else None
    return {
        key: {
            _LISTED: listed is not None and pool.key(listed) == key,
            _PAIRED: paired == {key},
            "the caption pairs another with the benchmark": bool(paired) and key not in paired,
            _COINED: each.name == coined,
        }
        for key, each in candidates.items()
    }


def as_stated(chosen: Choice | None, candidates: Collection[Candidate]) -> Choice | None:
    """The labelled papers have too few such statements for the weights to learn that they hold."""
    rival, chance = (chosen.name, chosen.chance) if chosen else (None, 0)
    is_open = not chosen or (chosen.place != "the caption" and chance < SURE)
    for fact in (_PAIRED, _COINED, *[_LISTED] * is_open):
        if said := next((each for each in candidates if each.evidence.get(fact)), None):
            is_chosen = related([usage_key(rival or "")], usage_key(said.name))
            return chosen if is_chosen and chance >= SURE else Choice(said.name, said.place, SURE)
    opening = [each for each in candidates if _opens_the_caption(each)]
    if not chosen or chosen.place == "the caption" or len(opening) != 1:
        return chosen
    is_turned = {usual_direction(opening[0].name), usual_direction(chosen.name)} == set(Direction)
    return Choice(opening[0].name, "the caption", LIKELY, rival) if is_turned else chosen


def _opens_the_caption(metric: Candidate) -> bool:
    """Not in passing, as in "loss terms" and "the embedding loss", and not against the bold type."""
    evidence = metric.evidence
    return (
        "known, in the caption's opening" in evidence
        and not _ENDS_ITS_PHRASE.isdisjoint(evidence)
        and not any(map(evidence.get, ("a label of this table", "bold type disagrees")))
        and not is_a("cost metric", metric.name)
    )
