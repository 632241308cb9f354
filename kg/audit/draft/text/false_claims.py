"""`false_claim`: the text says that a method wins, and the draft's own table has it lose."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from kg.ask.listing import grouped
from kg.audit.coverage import Coverage
from kg.audit.draft.bold import wrong_bests
from kg.audit.draft.stored_results import StoredResults
from kg.audit.draft.text.claims import Claim
from kg.audit.draft.text.contests import Bout, Contest, contests
from kg.audit.draft.text.gains import Gains
from kg.audit.draft.text.sentences import Text, finding
from kg.audit.draft.text.terms import has, names_among, terms_of
from kg.audit.draft.text.weights import FOR_A_GAIN, weigh
from kg.audit.flags import Flag
from kg.records import Role

_WORDS_QUOTED = 12
_FEW_MEASURES, _MOST_MEASURES = 2, 9
_MOST_RIVALS = 8
_LIKELY = 4
_FAR = 0.2

WrongBold = Callable[[], set[str]]
"""The places of the findings on bold, which are made only if they are needed."""


class Refuted(NamedTuple):
    claim: Claim
    losses: list[Bout]
    is_proven: bool


def _is_set_apart(bout: Bout, contest: Contest) -> bool:
    """By words such as "ensemble" in its name or for its mark, or by a block in which the subject beats nobody."""
    score, rival = bout
    legend = f"{contest.sheet.caption} {rival.result.note if rival.result else ''}" if rival.is_marked else ""
    if not contest.named_rivals and has("set apart", f"{rival.method_label} {legend}"):
        return True
    terms = contest.sheet.method_terms
    if contest.named_rivals and sum(bool(terms[each] & names_among(rival.name)) for each in contest.named_rivals) == 1:
        return False
    column = [each for each in contest.bouts if each.rival.measure == rival.measure]
    in_block = [each for each in column if each.rival.block == rival.block]
    is_elsewhere = rival.block != score.block and len(in_block) < len(column)
    return is_elsewhere and (
        all(each.is_lost for each in in_block) or any(each.rival.block == score.block for each in column)
    )


def _is_admitted(bout: Bout, contest: Contest) -> bool:
    """A sentence beside the claim names the rival as an exception."""
    sentence = contest.claim.sentence
    beside = (each for each in sentence.whole.sentences if each.start in sentence.paragraph and each is not sentence)
    names = names_among(bout.rival.name) - names_among(bout.score.method_label)
    return any(names & each.said and has("exception", each.text) for each in beside)


def _under_stale_bold(contest: Contest, bouts: Sequence[Bout], wrong_bold: WrongBold) -> list[Bout]:
    """The table too takes the loser for the winner, and no other rival is ahead: a number has changed under both."""
    claim = contest.claim
    lost = [each for each in bouts if each.is_under_stale_bold]
    ahead = {each.rival.method for each in contest.losses if each.score in {one.score for one in lost}}
    is_specific = contest.named_rivals or claim.is_on_every_measure or len(bouts) <= _FEW_MEASURES
    is_alone = len({each.rival.method for each in contest.losses}) == 1 and not contest.view.is_elsewhere(Role.METRIC)
    is_meant = contest.is_tied or (is_specific and is_alone)
    is_covered = claim.is_on_every_measure or len(bouts) <= _MOST_MEASURES or _mean_among(lost)
    is_often_behind = not contest.named_rivals and len(contest.losses) > max(len(contest.bouts) / 3, _FEW_MEASURES)
    is_far = any(abs(each.rival.value - each.score.value) > _FAR * abs(each.score.value) for each in lost)
    if is_far or is_often_behind or len(ahead) != 1 or not (is_meant and is_covered) or contest.is_on_something_else:
        return []
    is_rare = len(lost) == 1 and sum(each.is_lost for each in bouts) < len(bouts) / 2
    is_beside = not (_is_set_apart(lost[0], contest) or (claim.is_narrowed and not contest.named_rivals))
    if is_beside and (len(bouts) == 1 or contest.named_rivals) and not contest.unread:
        return lost
    if _is_the_one_slip(contest, lost) and lost[0].score.place in wrong_bold():
        return lost
    if claim.is_on_every_measure or claim.is_said_to_be_consistent:
        # "The highest recall" is on recall alone.
        is_read = claim.is_comparative or not contest.unread & terms_of(claim.rest.strip().partition(" ")[0])
        is_the_only_loss = len(contest.losses) == 1 and contest.is_tied and not claim.is_narrowed
        if is_read and is_rare and (is_beside or (is_the_only_loss and not lost[0].rival.is_marked)):
            return lost
    elif claim.has_exceptions and not contest.named_rivals:
        return []
    else:
        is_read = not (contest.unread or claim.is_narrowed or _are_classes(bouts)) or bool(_mean_among(lost))
        if (
            is_rare
            and is_beside
            and not (contest.unread or _are_classes(bouts))
            and "table referred to" in contest.view.signs
        ):
            return lost
    return [each for each in lost if (is_rare or is_beside) and is_read and each.score.place in wrong_bold()]


def _is_the_one_slip(contest: Contest, lost: Sequence[Bout]) -> bool:
    """All else in the table bears the claim out, and nothing sets the rival apart."""
    if len(contest.losses) != 1 or not lost or not contest.is_tied or _are_classes(contest.bouts):
        return False
    score, rival = lost[0]
    return bool(contest.named_rivals) or (score.block == rival.block and not (rival.is_marked or contest.unread))


def _are_classes(bouts: Sequence[Bout]) -> bool:
    """Of one benchmark, beside their mean."""
    measures = {(own.benchmark_id, own.metric_id) for each in bouts if (own := each.score.result)}
    return len(measures) == 1 and 0 < len(_mean_among(bouts)) < len(bouts) - _FEW_MEASURES


def _mean_among(bouts: Sequence[Bout]) -> list[Bout]:
    return [each for each in bouts if each.score.is_a_mean]


def _is_an_oversight(contest: Contest, lost: Sequence[Bout]) -> bool:
    """Authors see a row that loses to several rivals, so such a row is not what a paper means."""
    known = contest.view.methods | {each.method for each in contest.sheet.scores if each.is_bold}
    is_winner = all(each.score.method in known or has("own voice", each.score.method_label) for each in lost)
    is_winner = is_winner and len(contest.losses) <= max(len(contest.bouts) / 2, len(lost))
    is_alone = len({each.rival.method for each in contest.losses}) == 1
    return is_winner and contest.is_tied and (is_alone or all(each.is_under_stale_bold for each in lost))


def _covers_every_column(claim: Claim, bouts: Sequence[Bout]) -> bool:
    """In a paper, "on all datasets" is said of the main metric, and "on both tasks" of two columns."""
    metrics = {each.score.result.metric_id for each in bouts if each.score.result}
    is_of_two = "both" in claim.rest.split() and len(bouts) > _FEW_MEASURES
    return has("metrics", claim.clause) or (len(metrics) == 1 and not is_of_two)


def _against_the_words(contest: Contest, bouts: Sequence[Bout]) -> list[Bout]:
    """One loss refutes "on all". A plain claim falls on the mean, on a measure that it names, or on every column."""
    claim, sheet, lost = contest.claim, contest.sheet, [each for each in bouts if each.is_lost]
    if claim.has_exceptions or _is_set_apart(lost[0], contest) or _is_admitted(lost[0], contest):
        return []
    if contest.unread or contest.is_on_something_else or (claim.is_narrowed and not contest.named_rivals):
        return []
    means, is_short = _mean_among(bouts), claim.sentence.whole.is_short
    if not (is_short or _is_an_oversight(contest, lost)):
        return []
    if claim.is_on_every_measure or (claim.is_said_to_be_consistent and (sheet in claim.sentence.tables or is_short)):
        if not (is_short or _covers_every_column(claim, bouts)):
            return [each for each in lost if each.is_under_stale_bold]
        # The classes of one benchmark are not "all benchmarks".
        benchmarks = {each.score.result.benchmark_id for each in bouts if each.score.result}
        is_on_wholes = has("benchmarks", claim.clause) or not claim.is_on_every_measure
        return (
            _mean_among(lost)
            if means and len(benchmarks) == 1 and is_on_wholes and len(bouts) > _MOST_MEASURES
            else lost
        )
    # A long paper whose table gives the rival the bold means something that was not understood.
    if any(each.rival.is_bold for each in lost) and not is_short:
        return []
    named = {sheet.measure_terms[each] & contest.said for each in contest.named_measures}
    if 0 < len(contest.named_measures) == len(named):
        return lost
    if means and (contest.named_rivals or all(each.is_lost for each in means)):
        return _mean_among(lost)
    return lost if len(lost) == len(bouts) else []


def _is_borne_out(claim: Claim) -> bool:
    """It says by how much it wins, and the tables bear that out. So it compares other cells than those that lose."""
    gains = Gains(claim.sentence)
    weights = (
        max((weigh(FOR_A_GAIN, signs) for signs in gains.explanations(each)), default=0) for each in gains.figures
    )
    return bool(gains.figures) and min(weights) > _LIKELY and not claim.is_on_every_measure


def _is_meant(contest: Contest, held: Sequence[Contest]) -> bool:
    """The claim is on this table: it names nothing else, and no other table could bear it out."""
    sentence, signs = contest.claim.sentence, contest.view.signs
    if contest.view.is_elsewhere(Role.METRIC) or names_among(contest.claim.rest) - contest.sheet.terms - {"sota"}:
        return len(sentence.whole.sheets) == 1 and not sentence.named[Role.METRIC] and "stranger named" not in signs
    if contest.claim.is_on_every_measure:
        lost, met = ({each.score.measure for each in own} for own in (contest.losses, contest.bouts))
        is_likely = sentence.whole.is_short and len(lost) <= len(met) / 2
        if is_likely or contest.sheet in sentence.tables or "benchmark named" in signs:
            return True
    is_alone = len(held) == 1 and bool(contest.named_rivals or "benchmark named" in signs)
    return "only table" in signs or is_alone or (contest.sheet in sentence.tables and len(held) == 1)


def _refuting(contest: Contest, held: Sequence[Contest], wrong_bold: WrongBold) -> Iterator[Bout]:
    beaten_by = (
        own for own in grouped(contest.bouts, lambda each: each.rival.method) if any(each.is_lost for each in own)
    )
    for bouts in islice(beaten_by, _MOST_RIVALS):
        stale = _under_stale_bold(contest, bouts, wrong_bold)
        yield from stale or (_against_the_words(contest, bouts) if _is_meant(contest, held) else ())


def refuted(claims: Iterable[Claim], stored: StoredResults, coverage: Coverage) -> Iterator[Refuted]:
    @cache
    def wrong_bold(text: Text) -> set[str]:
        return {place for each in wrong_bests(text.draft, stored, Coverage()) for place in each.places}

    for claim in (each for each in claims if not each.is_hedged):
        held, text = contests(claim), claim.sentence.whole
        coverage.checked("claim", bool(held))
        for contest in held:
            if (losses := list(_refuting(contest, held, partial(wrong_bold, text)))) and not _is_borne_out(claim):
                is_plain = len(contest.named_rivals) == len(contest.subjects) == len(text.sheets) == 1
                yield Refuted(
                    claim, losses, is_plain and not contest.unread and len(contest.sheet.by_measure) == len(losses)
                )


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
