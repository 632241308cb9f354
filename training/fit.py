"""Fits the weights in ontology/weights/ on labels.txt, and prints how often each choice is right on unseen papers.

Each model is fitted on what the earlier ones give for papers that they were not fitted on.
"""

import argparse
import gc
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

from disguises import DISGUISES
from documents import labelled
from regression import FOLDS, Example, Regression

from examples import CONTENTS, EXCEPTIONS, KINDS, ONE, ROLES, Case, Lesson
from kg.extract.weights import FOLDER, Model, Models
from kg.records import Role

# In the order of their use, each with its outcomes and the penalty on large weights.
MODELS = {
    "label": (ROLES, 3),
    "numbers": (CONTENTS, 1.5),
    "table": (KINDS, 1),
    "level": (ROLES, 3),
    "reading": (ONE, 3),
    "exception": (EXCEPTIONS, 2),
    "own_method": (ONE, 3),
    "benchmark": (ONE, 3),
    "metric": (ONE, 3),
    "extent": (ONE, 1.5),
}
_CREDIT = "# Fitted by training/fit.py. docs/reference/tables.md names the sources."


def save(name: str, model: Model) -> None:
    rows = ("\t".join([feature, *(f"{weight + 0:g}" for weight in row)]) for feature, row in model.weights.items())
    text = "\n".join([_CREDIT, "\t".join(["feature", *model.outcomes]), *rows, ""])
    (FOLDER / f"{name}.tsv").write_text(text, encoding="utf-8")


def lessons_in(mirror: Path, cache: Path, folds: Sequence[Models]) -> list[Lesson]:
    lessons = []
    for number, document in enumerate(labelled()):
        if reading := document.source.read(mirror, cache):
            random, models = Random(number), folds[number % FOLDS]
            copies = filter(None, (disguise(document, reading, random) for disguise in DISGUISES))
            lessons += [
                Lesson(number, document, reading, models),
                *(Lesson(number, *copy, models, True) for copy in copies),
            ]
    return lessons


def fit(name: str, cases: Iterable[tuple[Lesson, Iterable[Case]]], folds: Sequence[Models]) -> None:
    pairs = [(lesson, Example(lesson.number, *case)) for lesson, own in cases for case in own]
    regression, right = Regression([example for _, example in pairs], *MODELS[name]), 0
    is_real = [not lesson.is_copy for lesson, _ in pairs]
    for fold, models in enumerate(folds):
        weights = regression.fit(without_fold=fold)
        models[name] = regression.model(weights)
        right += (regression.hits(weights) & (regression.folds == fold) & is_real).sum()
    model = regression.model(regression.fit())
    save(name, model)
    print(f"{name}: {right / sum(is_real):.3f} of {sum(is_real):,} right; {len(model.weights):,} features", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mirror", type=Path, help="holds each repository's git directory as OWNER+NAME/repo")
    parser.add_argument("--cache", type=Path, default=Path("build/readings"), help="keeps the documents as read")
    given = parser.parse_args()
    gc.disable()  # Millions of small records stay alive to the end.
    folds = [Models({name: Model(outcomes, {}) for name, (outcomes, _) in MODELS.items()}) for _ in range(FOLDS)]
    lessons = lessons_in(given.mirror, given.cache, folds)
    for name in list(MODELS)[:-3]:
        fit(name, ((lesson, getattr(lesson, name)()) for lesson in lessons), folds)
    # The second time, the tables can agree with what the first models chose.
    for _ in range(2):
        cases = {lesson: lesson.context() for lesson in lessons}
        for role in (Role.BENCHMARK, Role.METRIC):
            fit(role.value, ((lesson, own[role]) for lesson, own in cases.items()), folds)
    fit("extent", ((lesson, lesson.extent()) for lesson in lessons), folds)


if __name__ == "__main__":
    main()
