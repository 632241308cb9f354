"""`false_claim`: the text says that a method wins, and the draft's own table has it lose."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from kg.ask.listing import grouped
from kg.audit.coverage import Coverage
from kg.audit.draft.bold import wrong_bests
from kg.audit.draft.stored_results import StoredResults
from kg.audit.draft.text.claims import Claim
from kg.audit.draft.text.contests import Bout, contests
from kg.audit.draft.text.losses import weighed_losses
from kg.audit.draft.text.sentences import Text, finding
from kg.audit.draft.text.weights import FOR_A_CLAIM, weigh
from kg.audit.flags import Flag

_WORDS_QUOTED = 12
_LEAST, _LEAST_UNDER_WRONG_BOLD = 3.3, 0.0
_ALLOWANCES = {
    "exceptions",
    "admitted",
    "narrowed",
    "unread words",
    "rival set apart",
    "rivals in its own block",
    "whole block ahead",
    "rivals unknown",
    "subject unknown",
    "other metric named",
    "claim on speed",
    "on something else",
}

WrongBold = Callable[[], set[str]]
"""The places of the findings on bold, which are made only if they are needed."""


class Refuted(NamedTuple):
    claim: Claim
    losses: list[Bout]
    is_proven: bool


def _is_refuting(bout: Bout, signs: set[str], text: Text, wrong_bold: WrongBold) -> bool:
    """A short draft is taken at its word, and so is "on all" beside an only table. Wrong bold lowers the bar."""
    if signs & {"other column given", "unread measure"}:
        return False
    is_on_the_table = signs & {"only table", "only table that fits", "table referred to", "on every measure"}
    is_plain = text.is_short or {"only table", "on every measure, and the only loss"} <= signs
    if is_plain and is_on_the_table and signs & {"against the words", "stale bold"} and not signs & _ALLOWANCES:
        return True
    weight = weigh(FOR_A_CLAIM, signs)
    is_near = "stale bold" in signs and weight > _LEAST_UNDER_WRONG_BOLD
    is_clear = weight > _LEAST and not signs & {"narrowed", "rival set apart"}
    return is_clear or (is_near and {each.place for each in bout} <= wrong_bold())


def refuted(text: Text, claims: Iterable[Claim], stored: StoredResults, coverage: Coverage) -> Iterator[Refuted]:
    @cache
    def wrong_bold() -> set[str]:
        return {place for each in wrong_bests(text.draft, stored, Coverage()) for place in each.places}

    for claim in (each for each in claims if not each.is_hedged):
        held = contests(claim)
        coverage.checked("claim", any(each.is_understood for each in held))
        for contest in held:
            weighed = weighed_losses(contest, held)
            if losses := [bout for bout, signs in weighed if _is_refuting(bout, signs, text, wrong_bold)]:
                is_plain = len(contest.named_rivals) == len(contest.subjects) == len(text.sheets) == 1
                is_plain = is_plain and contest.is_understood and not contest.unread and claim.rivals == claim.rest
                yield Refuted(claim, losses, is_plain and len(contest.sheet.by_measure) == len(losses))


def told(found: Sequence[Refuted]) -> Iterator[Flag]:
    """The claims that one table refutes are one finding, and so is a claim that several tables refute."""
    by_table = grouped(found, lambda each: each.losses[0].score.sheet)
    for same in ([each for one in own for each in one] for own in grouped(by_table, lambda own: own[0].claim.sentence)):
        claim, losses, is_proven = max(same, key=lambda each: (each.is_proven, each.claim.is_on_every_measure))
        score, rival = max(losses, key=lambda each: abs(each.score.value - each.rival.value))
        others = len({each.score for one in same if one.claim is claim for each in one.losses}) - 1
        also = f" It is also behind in {others} other column{'s' * (others > 1)}." * bool(others)
        message = (
            f'The text says "{_quoted(claim)}", but {score.name} has {score.text} and {rival.name} has '
            f"{rival.text}{score.under} ({rival.place}).{also}"
        )
        places = [claim.place, *(each.claim.place for each in same)]
        scores = [rival, score, *(each.rival for one in same for each in one.losses)]
        yield finding("false_claim", message, places, scores, is_proven=is_proven)


def _quoted(claim: Claim) -> str:
    words = f"{claim.words}{claim.rest}".replace(" ¶", "").removesuffix("and ").rstrip(" .,(").split()
    return " ".join(words[:_WORDS_QUOTED]) + "…" * (len(words) > _WORDS_QUOTED)
