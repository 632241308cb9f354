"""Fits ontology/weights/text.tsv on a folder of papers, by planting slips in what their tables bear out.

    python training/text.py PAPERS

Each number of the text means a cell that it misses, a cell that it agrees with, or none. The papers' own numbers are
taken to miss none, and their own claims not to mean the cells in which they lose. A claim is made false by raising a
rival's cell. The search starts from the present weights, since these choose the candidates.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence, Set
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from kg.audit.draft.reading import Draft, read_drafts
from kg.audit.draft.text.claims import claims_in
from kg.audit.draft.text.contests import Contest, contests
from kg.audit.draft.text.figures import Figure
from kg.audit.draft.text.gains import Gains
from kg.audit.draft.text.losses import weighed_losses
from kg.audit.draft.text.scores import agreeing, near_misses
from kg.audit.draft.text.sentences import Sentence, Text
from kg.audit.draft.text.weights import FOR_A_CLAIM, FOR_A_GAIN, FOR_A_SCORE, weigh
from kg.errors import KgError
from kg.extract.weights import FOLDER
from kg.records import Hints

KINDS = FOR_A_SCORE, FOR_A_GAIN, FOR_A_CLAIM
_CANDIDATES = 12
_PLANTINGS = 2
_PLANTED_SHARE = 0.2
"""What a planted slip counts for, since real ones are rare."""
_PENALTY = 0.6
_REAL = 0.02
"""A few of the papers' own misses are real."""
_DOUBTS = {
    1: (
        "unread words",
        "many unread words",
        "rival marked",
        "holds in another table",
        "opens with a condition",
        "rivals in its own block",
        "own rival",
        "loosely said",
    ),
    2: (
        "rivals unknown",
        "subject unknown",
        "narrowed",
        "exceptions",
        "rival set apart",
        "admitted",
        "a variant",
        "whole block ahead",
        "block has its own bold",
    ),
    3: (
        "on something else",
        "claim on speed",
        "unread measure",
        "other metric named",
        "another own row ahead",
        "other column given",
        "other benchmark named",
    ),
}
_ASSURANCES = (
    (1, {"table referred to", "only table"}),
    (1, {"table referred to", "table referred to before", "only table", "benchmark named"}),
    (1, {"against the words", "rival named"}),
    (2, {"against the words", "stale bold"}),
)
_CREDIT = "# Fitted by training/text.py: the log odds that a number or a claim of the text means certain cells."
_random = Random(0)


class Example(NamedTuple):
    kind: str
    is_planted: bool
    misses: list[tuple[Set[str], bool]]
    """The signs of each, and whether it is the one that was meant."""
    agreeing: list[Set[str]]


def _slip(figure: Figure) -> str | None:
    """Swapped digits, one wrong digit, or a stale number."""
    least, most = (0.03, 0.5) if figure.is_gain else (0.002, 0.05)
    for _ in range(30):
        digits, how, way = list(figure.text), _random.random(), _random.choice((1, 1, -1))
        places = [at for at, each in enumerate(digits) if each != "."]
        at = _random.randrange(len(places))
        if how < 0.3 and figure.digits > 2:
            digits[places[at - 1]], digits[places[at]] = digits[places[at]], digits[places[at - 1]]
        elif how < 0.6:
            digits = list(
                f"{figure.value + way * _random.choice((1, 1, 2, 3)) * figure.step * 10**at:.{figure.decimals}f}"
            )
        else:
            digits = list(f"{figure.value * (1 + way * _random.uniform(least, most)):.{figure.decimals}f}")
        text = "".join(digits)
        if (
            len(text) == len(figure.text)
            and 1.5 * figure.step < abs(float(text) - figure.value) < 2 * most * figure.value
        ):
            return text
    return None


def _planted(sentence: Sentence, figure: Figure) -> Iterator[str]:
    """Slips. While the caller looks at one, the figure and the prose have it."""
    numbers, at, right = sentence.whole.cast.numbers, sentence.start + figure.start, figure.text
    for slip in filter(None, [_slip(figure) for _ in range(_PLANTINGS)]):
        before = {each: numbers.get(each, []) for each in (right, slip)}
        numbers |= {right: [each for each in before[right] if each != at], slip: [*before[slip], at]}
        figure.text = slip
        yield slip
        figure.text = right
        numbers |= before


def _on_a_score(sentence: Sentence, figure: Figure, meant: str | None = None) -> Example:
    misses = [(each.signs, each.score.text == meant) for each in near_misses(sentence, figure)[:_CANDIDATES]]
    return Example(FOR_A_SCORE, bool(meant), [*misses], [each.signs for each in agreeing(sentence, figure)])


def _on_scores(sentence: Sentence) -> Iterator[Example]:
    for figure in (each for each in sentence.figures if not (each.is_gain or each.is_rough)):
        yield _on_a_score(sentence, figure)
        right = figure.text
        equal = [each.signs for each in agreeing(sentence, figure) if each.score.text == right]
        if figure.digits > 2 and any("method named" in each or _random.random() < 0.4 for each in equal):
            for slip in _planted(sentence, figure):
                # The number's own cell must no longer count as quoted.
                text = sentence.text[: figure.start] + slip + sentence.text[figure.end :]
                changed = Sentence(sentence.whole, text, sentence.start)
                changed.signs, changed.named, changed.names = sentence.signs, sentence.named, sentence.names
                yield from (_on_a_score(changed, each, right) for each in changed.figures if each.start == figure.start)


def _on_a_gain(gains: Gains, figure: Figure, meant: Set[object] = frozenset()) -> Example:
    misses = [(each.signs, each.pair in meant) for each in gains.misses(figure)[:_CANDIDATES]]
    return Example(FOR_A_GAIN, bool(meant), [*misses], [*gains.explanations(figure)])


def _on_gains(gains: Gains) -> Iterator[Example]:
    """A slip is planted where a pair gives the gain, and is too likely to do so by chance."""
    against = {"other measure named", "other table referred to", "other benchmark named"}
    for figure in gains.figures:
        yield _on_a_gain(gains, figure)
        unlikely = against | ({"any rival"} if figure.digits < 3 else set())
        likely = (each for each in gains.exact[figure] if each.signs & {"method named", "one score given", "bold"})
        if figure.digits > 1 and (meant := {each for each in likely if not each.signs & unlikely}):
            yield from (_on_a_gain(gains, figure, meant) for _ in _planted(gains.sentence, figure))


def _with_a_loss(contest: Contest, held: Sequence[Contest]) -> Iterator[Example]:
    """A rival's cell, or its row, is raised above the subject's. The bold mostly stays, as when a number is updated."""
    won = [each for each in contest.bouts if not each.is_lost]
    bout = _random.choice([each for each in won if each.score.is_a_mean and _random.random() < 0.3] or won)
    is_whole_row, is_bold_moved = _random.random() < 0.15, _random.random() < 0.25
    raised = [
        each for each in won if each.rival.method == bout.rival.method and is_whole_row and _random.random() < 0.7
    ]
    before = [(each, each.value, each.is_bold) for own in (bout, *raised) for each in own]
    for score, rival in dict.fromkeys((bout, *raised)):
        lead = max(abs(score.value) * 10 ** _random.uniform(-2.7, -1.2), 4 * score.rounding)
        rival.value = score.value + contest.sheet.direction(score.measure) * lead
        if score.is_bold and is_bold_moved:
            rival.is_bold, score.is_bold = True, False
    vars(contest).pop("losses", None)
    found = [signs for each, signs in weighed_losses(contest, held) if each == bout]
    for each, value, is_bold in before:
        each.value, each.is_bold = value, is_bold
    vars(contest).pop("losses", None)
    return (Example(FOR_A_CLAIM, True, [(signs, True)], []) for signs in found)


def _on_claims(text: Text) -> Iterator[Example]:
    for held in (contests(each) for each in claims_in(text) if not each.is_hedged):
        for contest in held:
            if losses := [(signs, False) for _, signs in weighed_losses(contest, held)]:
                yield Example(FOR_A_CLAIM, False, [*losses], [])
            for _ in range(2 * _PLANTINGS if len(contest.losses) <= len(contest.bouts) / 5 else 0):
                yield from _with_a_loss(contest, held)


def examples_in(draft: Draft) -> Iterator[Example]:
    text = Text(draft)
    yield from (each for sentence in text.sentences for each in _on_scores(sentence))
    yield from (each for gains in map(Gains, text.sentences) for each in _on_gains(gains))
    yield from _on_claims(text)


def _share(example: Example) -> float:
    """Where it is less sure that a claim means the cell, a planted loss counts for less."""
    if not example.is_planted or example.kind != FOR_A_CLAIM:
        return _PLANTED_SHARE if example.is_planted else 1
    signs = example.misses[0][0]
    doubts = sum(count for count, own in _DOUBTS.items() for each in own if each in signs)
    doubts += sum(count for count, own in _ASSURANCES if not signs & own)
    return 2 * _PLANTED_SHARE * 0.5**doubts


def fitted(kind: str, examples: Iterable[Example]) -> dict[str, float]:
    """By the likelihood of the right choices among each example's candidates."""
    kept = [
        each
        for each in examples
        if each.kind == kind and (not each.is_planted or any(is_meant for _, is_meant in each.misses))
        if each.misses
    ]
    choices = [
        [*each.misses, *((signs, not each.is_planted) for signs in (*each.agreeing[: 2 * _CANDIDATES], frozenset()))]
        for each in kept
    ]
    rows = [signs for own in choices for signs, _ in own]
    index = {name: at for at, name in enumerate(sorted(set().union(*rows)))}
    columns = [index[name] for signs in rows for name in signs]
    has = csr_matrix((np.ones(len(columns)), columns, np.cumsum([0, *map(len, rows)])))
    is_right = np.array(
        [
            is_meant or _REAL * (not each.is_planted)
            for each, own in zip(kept, choices, strict=True)
            for _, is_meant in own
        ]
    )
    sizes, shares = [*map(len, choices)], np.array([*map(_share, kept)])
    starts, group = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(has @ weights, -60, 60))
        total, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_right, starts)
        errors = (odds / total[group] - odds * is_right / right[group]) * shares[group]
        return shares @ np.log(total / right) + _PENALTY * weights @ weights, has.T @ errors + 2 * _PENALTY * weights

    start = np.array([weigh(kind, [name]) for name in index])
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x
    return {name: round(float(each), 1) + 0.0 for name, each in zip(index, found, strict=True)}


def write(weights: Sequence[dict[str, float]]) -> None:
    names = sorted({name for own in weights for name in own if own[name]})
    rows = ("\t".join([name, *(f"{own.get(name, 0):g}" for own in weights)]) for name in names)
    (FOLDER / "text.tsv").write_text("\n".join([_CREDIT, "\t".join(["sign", *KINDS]), *rows, ""]))


def _drafts(folder: Path) -> Iterator[Draft]:
    for path in sorted(folder.iterdir()):
        try:
            yield from read_drafts([str(path)], Hints(), None)[0]
        except KgError:
            continue


if __name__ == "__main__":
    found = [each for draft in _drafts(Path(sys.argv[1])) for each in examples_in(draft)]
    write([fitted(kind, found) for kind in KINDS])
