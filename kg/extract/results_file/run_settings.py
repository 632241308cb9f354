"""The settings of each run in an export: repeats differ only in incidental ones, and unlike runs in more."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence

from kg.extract.cells import read_number
from kg.extract.notices import listed, on_lines
from kg.extract.results_file.figures import DecimalMarks
from kg.extract.results_file.run_columns import Layout, Part, leaf_of
from kg.extract.results_file.run_names import without_seed
from kg.extract.results_file.run_table import RunColumn, RunTable
from kg.extract.results_file.words import has_a, is_a
from kg.names import setting, setting_key
from kg.names.declared import declared_kind
from kg.records import Notice, SettingKind

Settings = tuple[tuple[str, str], ...]
_DESCRIPTIVE = " (descriptive)"
_FAR_SHORTER = 10
_MOST_SHARED = 12
"""A Trainer logs 200 parameters. Past this many, those that no run varies would hide the others."""


class RunSettings:
    def __init__(self, table: RunTable, layout: Layout, marks: DecimalMarks) -> None:
        self._table, self._layout = table, layout
        self._readers = {
            column: marks.setting_reader(column.filled)
            for part in (Part.SETTING, Part.LABEL)
            for column in layout.columns[part]
        }
        columns = layout.columns[Part.SETTING]
        keys = Counter(setting_key(leaf_of(column.name)) for column in columns)
        # `optimizer.lr` is the learning rate, unless there is also a `critic.lr`.
        self._keys = {
            column: self._key(column, leaf if (key := setting_key(leaf)) and keys[key] == 1 else column.name)
            for column in columns
            for leaf in [leaf_of(column.name)]
        }
        guessed = [column for column, key in self._keys.items() if key == column.name + _DESCRIPTIVE]
        shared = [column for column in guessed if len(set(column.cells)) == 1]
        self._shared: Settings = ()
        self._doubtful = [each for each in guessed if len(set(each.filled)) > 1 and not _is_of_training(each.name)]
        if len(shared) > _MOST_SHARED:
            self._shared = (("shared by all runs" + _DESCRIPTIVE, _summary(shared)),)
            for column in shared:
                del self._keys[column]
        self._added: dict[int, Settings] = defaultdict(tuple)
        self._alike: list[int] = []
        self._named: list[int] = []
        self._short: list[int] = []
        self._shorter: list[int] = []

    def _key(self, column: RunColumn, name: str) -> str:
        """An export lists all that a script was given, so a name is protocol only if it is about the evaluation."""
        if declared_kind(name)[1]:
            return name
        key, known = setting_key(name), setting(name, "1")
        if key == "resolution" and all(cell.startswith(("0.", "0,")) for cell in column.filled):
            return f"{name} fraction"
        if key and known and known.kind is not SettingKind.PROTOCOL:
            return name
        if key:
            return name + _DESCRIPTIVE * is_a("of training in an export", key)
        if _is_of_training(name):
            return name + _DESCRIPTIVE
        is_protocol = self._table.header.is_grouped or is_a("data", name) or is_a("benchmark", name)
        return name if is_protocol or has_a("evaluation word", name) else name + _DESCRIPTIVE

    def of(self, row: int, is_speed: bool = False) -> Settings:
        """Without the incidental ones. A speed is measured at a batch size and on a device."""
        own = (
            (_as_protocol(key) if is_speed else key, self._value(column, row))
            for column, key in self._keys.items()
            if column.cells[row] and column.cells[row].casefold() != "nan"
        )
        return (*own, *self._shared, *self._added[row])

    def _value(self, column: RunColumn, row: int) -> str:
        cell = column.cells[row]
        return without_seed(self._readers.get(column, str)(cell)) or cell

    def _repeats_among(self, rows: Sequence[int]) -> list[list[int]]:
        alike = defaultdict(list)
        for row in rows:
            alike[self.of(row)].append(row)
        return [own for own in alike.values() if own[1:]]

    def keep_variants_apart(self, rows: Sequence[int], variants: Sequence[str]) -> None:
        """Runs that their author has named `full` and `no-attention` are no repeats, whatever their seeds."""
        if any(len({variants[row] for row in own}) > 1 for own in self._repeats_among(rows)):
            for row in rows:
                self._named.append(self._table.lines[row])
                self._added[row] += (("name" + _DESCRIPTIVE, variants[row]),) * bool(variants[row])

    def keep_short_runs_apart(self, rows: Sequence[int]) -> None:
        """Early stopping ends repeats at different steps, but hardly one at a tenth of another's."""
        for column in self._layout.columns[Part.LABEL]:
            for own in self._repeats_among(rows) if is_a("length of a run", leaf_of(column.name)) else ():
                numbers = {row: read_number(self._value(column, row)) for row in own}
                lengths = {row: max(float(number.value), 1.0) for row, number in numbers.items() if number}
                longest = max(lengths.values(), default=0)
                self._shorter += (self._table.lines[row] for row in lengths if lengths[row] * 2 < longest)
                for row in (row for row in lengths if lengths[row] * _FAR_SHORTER <= longest):
                    self._short.append(self._table.lines[row])
                    self._added[row] += ((_key_of_label(column), self._value(column, row)),)

    def tell_apart(self, rows: Sequence[int], seeds: Sequence[object], labels: Sequence[RunColumn]) -> None:
        """For the runs of one method on one benchmark. Two that agree even in the seed are no plain repeats.

        Each label that tells such runs apart then describes all of these runs.
        """
        keys: dict[int, object] = {row: (seeds[row], self.of(row)) for row in rows}
        for label in labels:
            if len(set(keys.values())) == len(rows):
                return
            cells = {row: without_seed(self._value(label, row)) if label.has(row) else "" for row in rows}
            finer: dict[int, object] = {row: (key, cells[row]) for row, key in keys.items()}
            if len(set(finer.values())) > len(set(keys.values())):
                keys = finer
                for row in filter(cells.get, rows):
                    self._added[row] += ((_key_of_label(label), cells[row]),)
        counts = Counter(keys.values())
        self._alike += (self._table.lines[row] for row, key in keys.items() if counts[key] > 1)

    def notices(self) -> list[Notice]:
        notices = []
        if names := [column.heading for column in self._doubtful]:
            message = (
                f"these columns are taken to describe the method, so runs that differ in them are ranked together: "
                f"{listed(names)}; if one is a condition of the evaluation or a measurement, end its heading in "
                "(protocol) or (result)"
            )
            notices.append(Notice(message, f"line {self._table.header.line}"))
        if lines := sorted(self._alike):
            message = f"some runs differ in no setting, not even in a seed, and count as repeats{on_lines(lines)}"
            notices.append(Notice(message, f"line {lines[0]}"))
        if lines := sorted(self._named):
            message = (
                f"runs of one method that you named differently are not averaged{on_lines(lines)}; "
                "if they are repeats, end the heading of their names in (incidental)"
            )
            notices.append(Notice(message, f"line {lines[0]}"))
        if lines := sorted(self._short):
            message = f"a run that is far shorter than its repeats is not averaged with them{on_lines(lines)}"
            notices.append(Notice(message, f"line {lines[0]}"))
        if lines := sorted(set(self._shorter) - set(self._short)):
            message = f"a run that is less than half as long as its repeats is averaged with them{on_lines(lines)}"
            notices.append(Notice(message, f"line {lines[0]}"))
        return notices


def _key_of_label(label: RunColumn) -> str:
    return "step" if is_a("step", leaf_of(label.name)) else label.name + _DESCRIPTIVE


def _is_of_training(name: str) -> bool:
    return has_a("training word", name)


def _as_protocol(key: str) -> str:
    name = key.removesuffix(_DESCRIPTIVE)
    return name if is_a("bears on speed", setting_key(name) or "") else key


def _summary(columns: Sequence[RunColumn]) -> str:
    """Equal only for equal values, which keeps the runs of two unlike exports apart."""
    text = "\n".join(sorted(f"{column.name}={column.cells[0]}" for column in columns))
    return f"{len(columns)} parameters ({hashlib.sha256(text.encode(errors='replace')).hexdigest()[:8]})"
