"""`not_state_of_the_art`: the text claims it, and the store has a better result that is no newer than the draft."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from kg.ask.baselines import within_limits
from kg.ask.evidence import column_key, differ, recorded
from kg.ask.listing import by_key, grouped
from kg.ask.results import Result, place_of
from kg.audit.coverage import Coverage
from kg.audit.draft.bold import competes
from kg.audit.draft.reading import Draft
from kg.audit.draft.stored_results import StoredResults
from kg.audit.draft.text.claims import Claim
from kg.audit.draft.text.contests import Contest, is_scored
from kg.audit.draft.text.sentences import Text, finding
from kg.audit.draft.text.sheets import Score
from kg.audit.draft.text.terms import has, terms_of
from kg.audit.draft.text.views import views_of
from kg.audit.flags import Flag, cited, measure
from kg.audit.numbers import agree, on_scale_of
from kg.audit.settings import part_of

_MOST_NAMED = 3
_TELLING_DIGITS = 3
_ENOUGH = 2


class Beaten(NamedTuple):
    claims: list[Claim]
    score: Score
    better: Result
    lead: float
    link: int


def _claimed(claims: Sequence[Claim]) -> dict[Score, list[Claim]]:
    """The subject's best score on each measure that a claim may mean, unless its own table already has it behind."""
    found: dict[Score, list[Claim]] = {}
    for claim in claims:
        for view in (each for each in views_of(claim.sentence) if "other benchmark named" not in each.signs):
            contest, sheet = Contest(claim, view), view.sheet
            measures = contest.named_measures or sheet.by_measure if contest.is_subject_known else ()
            for key in (each for each in measures if is_scored(sheet, each)):
                ranked = sorted(sheet.by_measure[key], key=lambda each: -sheet.direction(key) * each.value)
                best = next((each for each in ranked if each.method in contest.subjects and each.result), None)
                if best and (best.is_bold or best.value == ranked[0].value):
                    found.setdefault(best, []).append(claim)
    return {score: own for score, own in found.items() if not has("ablation", score.sheet.caption)}


def _coincidence(stored: Result, score: Score) -> int:
    """Of an equal number's many digits, its method's name and its benchmark's, two make a sign and three a proof."""
    is_long = len(score.text.replace(".", "").lstrip("0")) >= _TELLING_DIGITS
    is_named = bool(terms_of(stored.method) & terms_of(score.method_label))
    return max(is_long + is_named + bool(terms_of(stored.benchmark) & score.sheet.terms) - 1, 0)


class _Store:
    def __init__(self, text: Text, stored: StoredResults) -> None:
        self._text, self._stored = text, stored
        self._columns = by_key(stored.candidates, self._column)
        self._by_value = by_key(stored.candidates, lambda each: each.value)

    def _column(self, result: Result) -> Hashable:
        """The rows of a leaderboard are one column, though each names its own paper."""
        if result.mixed_scales or not result.paper or self._stored.is_read_from_a_paper(result):
            return column_key(result)
        return result.source_id, result.benchmark_id, result.metric_id, result.unit, *sorted(recorded(result).items())

    def _linked(self, column: Sequence[Score]) -> dict[Hashable, int]:
        """Stored columns with the numbers of this one's baselines are on its measure, whatever they call it."""
        shared = {
            (self._column(each), score.value, weight)
            for score in column
            for each in self._by_value.get(score.value, ())
            if (weight := _coincidence(each, score))
        }
        links = {key: sum(n for *_, n in own) for key, own in by_key(shared, lambda each: each[0]).items()}
        return {key: link for key, link in links.items() if link >= _ENOUGH}

    def _by_name(self, cell: Result, column: Sequence[Score]) -> Iterator[Result]:
        """Not from a table that scores the shared baselines differently."""
        printed = {each.result.method_id: each.result for each in column if each.result and not each.is_own}
        found = (each for each in self._stored.on_measure(cell) if part_of(each) == part_of(cell))
        for own in grouped(found, column_key):
            differing = [differ(each, printed[each.method_id]) for each in own if each.method_id in printed]
            if not (differing and all(differing)):
                yield from (each for each in own if not self._stored.incomparable(cell, each))

    def rivals_of(self, score: Score) -> list[tuple[Result, int]]:
        """The stored results on its measure up to the draft's date, less those that the draft shows or owns.

        With each, how firmly shared baselines tie it to the column.
        """
        assert score.result
        cell, column = score.result, score.sheet.by_measure[score.measure]
        links = self._linked(column)
        linked = [own for key in links for own in self._columns[key]]
        # Where the names agree, so can the verdict. Else it would only say that they differ.
        named = {each.id for each in self._stored.on_measure(cell) if part_of(each) == part_of(cell)}
        linked = [each for each in linked if each.id not in named or not self._stored.incomparable(cell, each)]
        own = {each.result.method_id for each in column if each.result and each.is_own}
        found = [
            each
            for each in (*linked, *self._by_name(cell, column))
            if competes(each) and each.method_id not in own and not terms_of(each.method) & self._text.own_names
            if not (
                self._stored.is_of_this_paper(each) or any(_is_shown(each, one.result) for one in column if one.result)
            )
        ]
        tied = {each.id: links[self._column(each)] for each in linked}
        return [(each, tied.get(each.id, 0)) for each in within_limits(found, None, _date_of(self._text.draft))[0]]


def _date_of(draft: Draft) -> str | None:
    extraction = draft.extracted.extraction
    return extraction.date or next((each.paper.date for each in extraction.profiles), None)


def _is_shown(stored: Result, cell: Result) -> bool:
    return stored.method_id == cell.method_id or agree(stored, cell)


def _lead(stored: Result, score: Score) -> float:
    """As a share of the score. A low number of unknown unit is not taken for a fraction."""
    assert score.result
    value = on_scale_of(stored, score.result) if stored.unit else stored.value
    sign = score.sheet.direction(score.measure)
    if value is None or (abs(value) <= 1) != (abs(score.value) <= 1) or not score.value:
        return 0
    is_opposed = stored.direction == ("lower" if sign > 0 else "higher")
    return 0 if is_opposed else sign * (value - score.value) / abs(score.value)


def beaten_claims(text: Text, claims: Sequence[Claim], stored: StoredResults, coverage: Coverage) -> Iterator[Flag]:
    claims = [
        each
        for each in claims
        if each.is_of_the_art and not each.is_narrowed and not has("rival on a par", each.clause)
    ]
    claimed = _claimed(claims) if stored.has_store else {}
    if not claimed:
        return
    store = _Store(text, stored)
    rivals = {score: found for score in claimed if (found := store.rivals_of(score))}
    if not rivals:
        first = next(iter(claimed.values()))[0]
        coverage.skipped("state-of-the-art claim", "the store has no other method's comparable result", first.place)
    coverage.checked("state-of-the-art claim", len({claim for score in rivals for claim in claimed[score]}))
    beaten = [
        Beaten(claimed[score], score, each, _lead(each, score), link)
        for score, own in rivals.items()
        for each, link in own
    ]
    # Where several tables print a measure, the one with most shared baselines counts, and else the best number.
    ranked = sorted(beaten, key=lambda each: (each.link, -each.lead))
    firmest = {each.better.id: each.score.value for each in ranked}
    beaten = [each for each in beaten if each.score.value == firmest[each.better.id] and each.lead > 0]
    for same in grouped(beaten, lambda each: each.better.benchmark_id)[:_MOST_NAMED]:
        nearest = (min(own, key=lambda each: each.lead) for own in grouped(same, lambda each: each.better.id))
        yield _told(max(nearest, key=lambda each: each.lead), len({each.better.method_id for each in same}) - 1)


def _told(beaten: Beaten, others: int) -> Flag:
    claims, score, better, *_ = beaten
    also = f" It has {others} more method{'s' * (others > 1)} ahead." * bool(others)
    message = (
        f"The text claims the state of the art, but {better.method} has {cited(better, with_paper=True)} for "
        f"{measure(better)}, against {score.text} for {score.name}.{also}"
    )
    found = finding("not_state_of_the_art", message, [each.place for each in claims], [score], is_proven=False)
    return replace(found, places=(*found.places, place_of(better)), results=(better.id,))
