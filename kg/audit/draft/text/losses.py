"""The signs for and against a claim's meaning a cell in which its subject loses."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from kg.ask.listing import grouped
from kg.audit.draft.text.contests import Bout, Contest
from kg.audit.draft.text.terms import has, names_among, terms_of
from kg.audit.draft.text.weights import A_MISS, holding

_CONDITION = re.compile(r"(?:When|With|Without|Using|Under|By|Given|In the case of) ([^,]+),")
_MOST_MEASURES = 9
_MOST_RIVALS = 8
_NEAR, _FAR = 0.003, 0.15


def _is_named_apart(bout: Bout, contest: Contest) -> bool:
    """By words such as "ensemble" in its name or for its mark."""
    rival = bout.rival
    legend = f"{contest.sheet.caption} {rival.result.note if rival.result else ''}" if rival.is_marked else ""
    return not contest.named_rivals and has("set apart", f"{rival.method_label} {legend}")


def _signs_of_blocks(bout: Bout, contest: Contest) -> set[str]:
    """Rules may set apart the rivals of another setting, unless the claim names just this one."""
    (score, rival), terms = bout, contest.sheet.method_terms
    if (
        rival.block == score.block
        or sum(bool(terms[each] & names_among(rival.name)) for each in contest.named_rivals) == 1
    ):
        return set()
    column = [each for each in contest.bouts if each.rival.measure == rival.measure]
    in_block = [each for each in column if each.rival.block == rival.block]
    signs = {
        "other block": True,
        "rivals in its own block": any(each.rival.block == score.block for each in column),
        "whole block ahead": len(in_block) < len(column) and all(each.is_lost for each in in_block),
        "block has its own bold": any(each.is_bold and each.block == rival.block for each in contest.sheet.scores),
    }
    return holding(signs)


def _is_admitted(bout: Bout, contest: Contest) -> bool:
    """A sentence beside the claim names the rival as an exception."""
    sentence = contest.claim.sentence
    beside = (each for each in sentence.whole.sentences if each.start in sentence.paragraph and each is not sentence)
    names = names_among(bout.rival.name) - names_among(bout.score.method_label)
    return any(names & each.said and has("exception", each.text) for each in beside)


def _mean_among(bouts: Sequence[Bout]) -> list[Bout]:
    return [each for each in bouts if each.score.is_a_mean]


def _against_the_words(contest: Contest, bouts: Sequence[Bout]) -> list[Bout]:
    """One loss to a rival refutes "on all". A plain claim falls on the mean, on a measure that it names, or on all."""
    claim, sheet, lost = contest.claim, contest.sheet, [each for each in bouts if each.is_lost]
    means = _mean_among(bouts)
    if claim.is_universal:
        # The classes of one benchmark are not "all benchmarks".
        benchmarks = {each.score.result.benchmark_id for each in bouts if each.score.result}
        is_on_wholes = has("benchmarks", claim.clause) or not claim.is_on_every_measure
        is_of_classes = means and len(benchmarks) == 1 and len(bouts) > _MOST_MEASURES
        return _mean_among(lost) if is_of_classes and is_on_wholes else lost
    named = {sheet.measure_terms[each] & contest.said for each in contest.named_measures}
    if 0 < len(contest.named_measures) == len(named):
        return lost
    if means and (contest.named_rivals or all(each.is_lost for each in means)):
        return _mean_among(lost)
    return lost if len(lost) == len(bouts) else []


def _signs_of_the_claim(contest: Contest, held: Sequence[Contest]) -> set[str]:
    claim, sheet, losses = contest.claim, contest.sheet, contest.losses
    others = [each for each in held if each is not contest]
    opening = _CONDITION.match(claim.subject)
    signs = {
        "on every measure": claim.is_on_every_measure,
        "loosely said": has("loose", claim.clause),
        "rival named": contest.named_rivals,
        "rivals unknown": not contest.are_rivals_known,
        "subject unknown": not contest.is_subject_known,
        "narrowed": claim.is_narrowed and not contest.named_rivals,
        "exceptions": claim.has_exceptions,
        "unread words": contest.unread,
        "unread measure": not claim.is_comparative and contest.unread & terms_of(claim.rest.strip().partition(" ")[0]),
        "many unread words": len(contest.unread) > 2,
        "claim on speed": has("speed", claim.clause),
        "on something else": contest.is_on_something_else,
        "opens with a condition": opening and terms_of(opening[1]) - sheet.terms,
        "only table that fits": not others,
        "holds in another table": any(not each.losses for each in others),
        "fails in another table": any(each.losses for each in others),
        "often behind": len(losses) > max(len(contest.bouts) / 4, 1),
        "several rivals ahead": len({each.rival.method for each in losses}) > 1,
    }
    return holding(signs) | contest.view.signs | claim.sentence.signs


def _signs_of_a_loss(bout: Bout, contest: Contest, bouts: Sequence[Bout]) -> set[str]:
    """The bouts are those with the same rival."""
    (score, rival), sheet, claim = bout, contest.sheet, contest.claim
    column, sign = sheet.by_measure[score.measure], sheet.direction(score.measure)
    ahead = [each for each in column if sign * (each.value - score.value) > 0 and each is not rival]
    lead, is_literal = abs(rival.value - score.value) / abs(score.value), bout in _against_the_words(contest, bouts)
    signs = {
        "stale bold": bout.is_under_stale_bold,
        "stale bold, and the rival named": bout.is_under_stale_bold and contest.named_rivals,
        "rival bold": rival.is_bold,
        "both bold": rival.is_bold and score.is_bold,
        "rival bold elsewhere": any(each.is_bold and each is not rival for each in sheet.by_method[rival.method]),
        "against the words": is_literal,
        "against the words, and the rival named": is_literal and contest.named_rivals,
        "on every measure, and the only loss": claim.is_universal and len(contest.losses) == 1,
        "rival wins again": sum(each.is_lost for each in bouts) > 1,
        "rival always wins": len(bouts) > 1 and all(each.is_lost for each in bouts),
        "many measures": len(bouts) > _MOST_MEASURES,
        "average": score.is_a_mean,
        "wins on average": any(not each.is_lost for each in _mean_among(bouts)),
        "another row ahead": any(each.method not in contest.subjects for each in ahead),
        "another own row ahead": any(
            (each.is_own or each.method in contest.subjects) and sign * (each.value - rival.value) >= 0
            for each in ahead
        ),
        "own rival": rival.is_own,
        "rival marked": rival.is_marked,
        "rival set apart": _is_named_apart(bout, contest),
        "other column given": contest.columns_given and score.column not in contest.columns_given,
        "the only stale bold": bout.is_under_stale_bold
        and sum(each.is_under_stale_bold for each in contest.losses) == 1,
        "admitted": _is_admitted(bout, contest),
        "subject quoted": any(score in own for own in contest.view.quoted.values()),
        "near": lead < _NEAR,
        "far": lead > _FAR,
    }
    return holding(signs) | _signs_of_blocks(bout, contest)


def weighed_losses(contest: Contest, held: Sequence[Contest]) -> Iterator[tuple[Bout, set[str]]]:
    """The first few to each rival, with their signs."""
    beaten_by = grouped(contest.bouts, lambda each: each.rival.method)
    beaten_by = [own for own in beaten_by if any(each.is_lost for each in own)][:_MOST_RIVALS]
    shared = {A_MISS, *_signs_of_the_claim(contest, held)} if beaten_by else set()
    for bouts in beaten_by:
        for bout in islice((each for each in bouts if each.is_lost), _MOST_MEASURES):
            yield bout, shared | _signs_of_a_loss(bout, contest, bouts)
