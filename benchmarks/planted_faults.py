"""Plant faults in copies of real papers, one at a time, and count what `kg check` finds.

    python benchmarks/planted_faults.py FAULTS PAPERS [--kind KIND]... [-v]

PAPERS is a folder of .tex files, as `strict.py copy` makes it. Each line of FAULTS names a paper, the edits to it, the
lines at which a finding may point, and perhaps a results file for the store. A fault is found if a finding of its kind
points there, and the unchanged paper has none like it. A false alarm is a finding that only a sound store brings.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import kg
from kg.audit.flags import line_of

KINDS = {
    "text_mismatch": ("text score",),
    "wrong_gain": ("text gain", "printed gain"),
    "false_claim": ("outperforms", "best on all"),
    "not_state_of_the_art": ("state of the art",),
    "not_from_runs": ("not from runs",),
    "best_run": ("best seed",),
    "wrong_run_count": ("number of runs",),
    "wrong_deviation": ("deviation",),
    "within_noise": ("within noise",),
    "bad_aggregate": ("harmonic mean", "average column", "average row", "sum or weighted mean"),
    "partial_average": ("partial average",),
    "wrong_best": ("wrong bold",),
    "impossible_order": ("top-k",),
    "copied_row": ("copied row",),
    "two_values": ("two values",),
    "value_mismatch": ("other split", "other size", "other method", "other scale"),
}

Fault = dict[str, Any]


def edited(text: str, fault: Fault) -> str:
    lines = text.split("\n")
    for edit in fault["edits"]:
        if lines[edit["line"] - 1].count(edit["old"]) != 1:
            raise ValueError(f"{fault['paper']}, line {edit['line']}: {edit['old']!r} does not stand there once")
        lines[edit["line"] - 1] = lines[edit["line"] - 1].replace(edit["old"], edit["new"])
    return "\n".join(lines)


def checked(paper: Path, text: str, store: str | None) -> list[kg.Flag]:
    with tempfile.TemporaryDirectory() as work, kg.open(Path(work) / "store") as graph:
        if store:
            graph.ingest(kg.Pasted(store, "results.csv"))
        (copy := Path(work) / paper.name).write_bytes(text.encode())
        try:
            return graph.check(copy)
        except kg.DocumentError:
            return []


def points_at(flag: kg.Flag, fault: Fault) -> bool:
    lines = {line_of(place) for place in flag.places if place.startswith(fault["paper"])}
    return fault["kind"] in KINDS.get(flag.code, ()) and not lines.isdisjoint(fault["lines"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("faults", type=Path)
    parser.add_argument("papers", type=Path)
    parser.add_argument("--kind", action="append", help="only this kind of fault")
    parser.add_argument("-v", action="store_true", help="print each miss and each false alarm")
    given = parser.parse_args()
    planted, found, alarms = Counter[str](), Counter[str](), 0
    alone: dict[Path, list[kg.Flag]] = {}
    for fault in map(json.loads, given.faults.read_text(encoding="utf-8").splitlines()):
        if given.kind and fault["kind"] not in given.kind:
            continue
        paper, store = given.papers / f"{fault['paper']}.tex", fault["store"]
        text = paper.read_bytes().decode()
        if paper not in alone:
            alone[paper] = checked(paper, text, None)
        before = checked(paper, text, store) if store and fault["edits"] else alone[paper]
        known = {(each.code, each.places[0], each.message) for each in before}
        new = [
            each
            for each in checked(paper, edited(text, fault), store)
            if (each.code, each.places[0], each.message) not in known
        ]
        is_found = any(points_at(each, fault) for each in new)
        planted[fault["kind"]] += 1
        found[fault["kind"]] += is_found
        without_store = {(each.code, each.places[0]) for each in alone[paper]}
        false = [
            each
            for each in before
            if (each.code, each.places[0]) not in without_store and each.code != "missing_baseline"
        ]
        alarms += len(false)
        if given.v:
            for each in false:
                print(f"false alarm: {each.code}: {each.message}")
            if not is_found:
                print(f"missed: {fault['kind']}: {fault['paper']} {fault['edits']} {fault['lines']}")
    for kind in planted:
        print(f"{kind}: {found[kind]} of {planted[kind]}")
    print(f"all: {found.total()} of {planted.total()}, with {alarms} false alarms")


if __name__ == "__main__":
    main()
