"""Fits the weights in ontology/weights/ on labels.txt, and prints how often each choice is right on unseen papers.

Each model is fitted on what the earlier ones give for papers that they were not fitted on.
"""

import argparse
import gc
import json
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from pathlib import Path
from random import Random

from disguises import DISGUISES
from documents import labelled
from regression import FOLDS, Design, Example, Examples, fit

from examples import CONTENTS, EXCEPTIONS, KINDS, NAMERS, ONE, ROLES, Lesson
from kg.extract.weights import FOLDER, Model, Models

MODELS = {
    "label": Design(ROLES, 3),
    "numbers": Design(CONTENTS, 1.5),
    "table": Design(KINDS, 1),
    "level": Design(ROLES, 20, 50),
    "reading": Design(ONE, 3),
    "exception": Design(EXCEPTIONS, 2),
    "own_method": Design(ONE, 3, 60),
    "benchmark": Design(ONE, 5, 130),
    "metric": Design(ONE, 10, 100),
    "extent": Design(ONE, 1, 60),
    "close_call": Design(NAMERS, 30),
}
# In the order of their use. The second time, the tables can agree with what the first models chose.
STEPS = (*([name] for name in list(MODELS)[:7]), *[["benchmark", "metric"]] * 2, ["extent", "close_call"])
_CREDIT = "# Fitted by training/fit.py. docs/reference/tables.md names the sources."

# Each process keeps its share of the documents, since they take long to prepare and to send.
_folds = [Models({name: Model(design.outcomes, {}) for name, design in MODELS.items()}) for _ in range(FOLDS)]
_lessons: list[Lesson] = []


def save(name: str, model: Model) -> None:
    rows = ("\t".join([feature, *(f"{weight + 0:g}" for weight in row)]) for feature, row in model.weights.items())
    text = "\n".join([_CREDIT, "\t".join(["feature", *model.outcomes]), *rows, ""])
    (FOLDER / f"{name}.tsv").write_text(text, encoding="utf-8")
    if model.trees:
        lists = (",\n".join(json.dumps(tree, separators=(",", ":")) for tree in trees) for trees in model.trees)
        (FOLDER / f"{name}.json").write_text("[[\n" + "\n],[\n".join(lists) + "\n]]\n", encoding="utf-8")


def prepare(mirror: Path, cache: Path, share: int, shares: int) -> None:
    gc.disable()  # Millions of small records stay alive to the end.
    for number, document in list(enumerate(labelled()))[share::shares]:
        if reading := document.source.read(mirror, cache):
            random, models = Random(number), _folds[number % FOLDS]
            copies = filter(None, (disguise(document, reading, random) for disguise in DISGUISES))
            _lessons.append(Lesson(number, document, reading, models))
            _lessons.extend(Lesson(number, *copy, models, True) for copy in copies)


def examples_for(name: str, folds: Sequence[Models]) -> Examples:
    for own, models in zip(_folds, folds, strict=True):
        own.update(models)
    return Examples.of(
        Example(lesson.number, lesson.is_copy, *case) for lesson in _lessons for case in getattr(lesson, name)()
    )


def run_step(names: Sequence[str], workers: Sequence[ProcessPoolExecutor]) -> None:
    gathered = {name: [worker.submit(examples_for, name, _folds) for worker in workers] for name in names}
    for name, examples in {
        name: Examples.joined([one.result() for one in own]) for name, own in gathered.items()
    }.items():
        fits = zip(cycle(workers), [*range(FOLDS), None], strict=False)
        *folded, (model, _) = [
            each.result() for each in [worker.submit(fit, examples, MODELS[name], fold) for worker, fold in fits]
        ]
        for models, (own, _) in zip(_folds, folded, strict=True):
            models[name] = own
        save(name, model)
        right, real = sum(hits for _, hits in folded), (~examples.facts["is_copy"]).sum()
        print(f"{name}: {right / real:.3f} of {real:,} right; {len(model.weights):,} features", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mirror", type=Path, help="holds each repository's git directory as OWNER+NAME/repo")
    parser.add_argument("--cache", type=Path, default=Path("build/readings"), help="keeps the documents as read")
    parser.add_argument("--jobs", type=int, default=2, help="how many processes share the work")
    given = parser.parse_args()
    workers = [
        ProcessPoolExecutor(1, initializer=prepare, initargs=(given.mirror, given.cache, share, given.jobs))
        for share in range(given.jobs)
    ]
    for names in STEPS:
        run_step(names, workers)


if __name__ == "__main__":
    main()
