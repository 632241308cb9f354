"""A lineage as a tree."""

from collections.abc import Iterator, Sequence

from kg.ask.lineage import Gain, Relative, gain_of
from kg.ask.pairs import telling_settings
from kg.ask.results import board_of
from kg.cli.output import Section
from kg.cli.views import value_of


def _gain(each: Gain, swept: Sequence[str]) -> str:
    values = f"{value_of(each.base)} → {value_of(each.result)}"
    where = f"{board_of(each.result)}, {each.result.metric}"
    where += "".join(f", {key}={value}" for key, value in each.result.settings.items() if key in swept)
    if each.gain is None:
        why = "the direction is not known" if each.verdict == "comparable" else "comparability is unknown"
        return f"no gain given on {where}: {values} from {each.base.method}, but {why}"
    return f"{gain_of(each)} over {each.base.method} on {where} ({values})"


def _label(row: Relative) -> str:
    said = ", ".join(
        filter(None, (row.source, row.locator, "model-written" * row.written_by_model, "inferred" * row.inferred))
    )
    kind = "".join(f"{each}; " for each in (row.kind, row.how) if each not in ("method", None))
    return f"{row.name}  ({kind}{said})" + ("  ↺ cycle" if row.cycle else "")


def _is_last(rows: Sequence[Relative], index: int) -> bool:
    following = next((row for row in rows[index + 1 :] if row.depth <= rows[index].depth), None)
    return following is None or following.depth < rows[index].depth


def _lines(rows: Sequence[Relative]) -> Iterator[str]:
    stems: list[str] = []
    for index, row in enumerate(rows):
        last = _is_last(rows, index)
        stems[row.depth - 1 :] = ["    " if last else "│   "]
        yield "".join(stems[:-1]) + ("└── " if last else "├── ") + _label(row)
        if row.sentence:
            yield "".join(stems) + "  " + (row.sentence if row.inferred else f"“{row.sentence}”")
        swept = telling_settings((each.result, each.base) for each in row.gains)
        yield from ("".join(stems) + "  " + _gain(each, swept) for each in row.gains)


def lineage(rows: Sequence[Relative]) -> Iterator[Section]:
    trees: dict[tuple[str, str, str], list[Relative]] = {}
    tree: list[Relative] = []
    for row in rows:
        if row.depth == 1:
            tree = trees.setdefault((row.of_id, row.of, row.relation), [])
        tree.append(row)
    for (_, name, relation), own in trees.items():
        title = f"{name} derives from" if relation == "ancestor" else f"Derived from {name}"
        yield Section(title=title, lines=list(_lines(own)))
