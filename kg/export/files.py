"""Write a selection to a file, in the format that is asked for or that the extension names."""

import json
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

from pyoxigraph import RdfFormat, Store

from kg.ask.engine import instances
from kg.ask.formatting import counted, first_few
from kg.ask.listing import Listing, Row, columns_of
from kg.ask.results import Result, caveats, partial_boards_of
from kg.errors import ExportError
from kg.export import every_eval_ever
from kg.export.csv_file import csv_lines
from kg.export.model_index import model_index
from kg.export.network import write_graphml
from kg.export.rdf import FORMATS, write_rdf
from kg.export.selection import Selection
from kg.ingest.inputs import location_of
from kg.store.catalogue import Location
from kg.store.folder import replacing


@dataclass(frozen=True, slots=True)
class Exported(Row):
    path: str
    format: str
    results: int
    findings: int
    left_out: int
    """Chosen results that the format cannot hold. The listing's notes say why."""


@dataclass(frozen=True, slots=True)
class _Written:
    results: int
    findings: int = 0
    left_out: int = 0
    notes: Sequence[str] = ()


def _quarantine_notes(selection: Selection) -> list[str]:
    count = 0 if selection.methods or selection.benchmarks else selection.quarantined
    return [f"Left out: {count} in quarantine, which `kg validate` lists."] if count else []


def _graph(write: Callable[[Store, IO[bytes]], None], selection: Selection, path: Path) -> _Written:
    graph = selection.graph
    with replacing(path) as file:
        write(graph, file)
    results, findings = (sum(1 for _ in instances(graph, name)) for name in ("Result", "Finding"))
    if selection.is_whole:
        return _Written(results, findings)
    notes = _quarantine_notes(selection)
    if cited := results - len(selection.results):
        notes.append(f"Also written, since a finding points there: {counted(cited, 'other result')}.")
    return _Written(results, findings, notes=notes)


def _rdf(rdf_format: RdfFormat) -> Callable[[Selection, Path], _Written]:
    return partial(_graph, partial(write_rdf, rdf_format=rdf_format))


class _Tally:
    """What the notes on a file of results need to know, gathered while the results pass."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self.written = 0
        self.unfit_metrics: Counter[str] = Counter()
        self._with_caveats: dict[Hashable, Result] = {}

    def passing(self, batches: Iterable[list[Result]], fits: Callable[[Result], bool] = bool) -> Iterator[Result]:
        for batch in batches:
            fitting = list(filter(fits, batch))
            self.written += len(fitting)
            self.unfit_metrics.update(each.metric for each in batch if not fits(each))
            boards = partial_boards_of(self._selection.engine, fitting)
            for each in fitting:
                note = boards.get((each.source_id, each.benchmark_id))
                self._with_caveats.setdefault((note, each.written_by_model, bool(each.named_by_model)), each)
            yield from fitting

    def outcome(self, notes: Iterable[str] = ()) -> _Written:
        selection = self._selection
        said = [*notes, *_quarantine_notes(selection), *caveats(selection.engine, [*self._with_caveats.values()])]
        if findings := selection.finding_count:
            said.append(f"Left out: {counted(findings, 'finding')}, since the format holds only results.")
        return _Written(self.written, left_out=self.unfit_metrics.total(), notes=said)


def _csv(selection: Selection, path: Path) -> _Written:
    tally = _Tally(selection)
    with replacing(path) as file:
        lines = csv_lines((each.to_dict() for each in tally.passing(selection.batches())), list(columns_of(Result)))
        file.writelines(line.encode() for line in lines)
    return tally.outcome()


def _write_records(records: Iterable[every_eval_ever.Record], path: Path) -> None:
    as_json = partial(json.dumps, ensure_ascii=False, allow_nan=False)
    if path.is_dir() or path.suffix.lower() not in (".json", ".jsonl"):
        path.mkdir(exist_ok=True)
        for record in records:
            with replacing(path / every_eval_ever.file_name(record)) as file:
                file.write(f"{as_json(record, indent=2)}\n".encode())
        return
    with replacing(path) as file:
        if path.suffix.lower() == ".jsonl":
            file.writelines(f"{as_json(record)}\n".encode() for record in records)
        else:
            for number, record in enumerate(records):
                file.write(f"{',' if number else '['}\n{as_json(record, indent=2)}".encode())
            file.write(b"\n]\n")


def _undirected_notes(metrics: Counter[str]) -> list[str]:
    if not metrics:
        return []
    return [
        f"Left out: {counted(metrics.total(), 'result')} with no known direction, which the "
        f"schema demands ({first_few(sorted(metrics))}). `kg declare` sets one."
    ]


def _eee(selection: Selection, path: Path) -> _Written:
    tally = _Tally(selection)
    fitting = tally.passing(selection.batches(every_eval_ever.record_of), every_eval_ever.fits)
    if (first := next(fitting, None)) is None:
        raise ExportError(" ".join(["There is no result to write.", *_undirected_notes(tally.unfit_metrics)]))
    _write_records(every_eval_ever.records(selection.engine.graph, chain([first], fitting)), path)
    return tally.outcome(_undirected_notes(tally.unfit_metrics))


def _model_index(selection: Selection, path: Path) -> _Written:
    if not selection.results:
        raise ExportError("There is no result to write.")
    tally = _Tally(selection)
    text, notes = model_index(selection.engine.graph, list(tally.passing([selection.results])))
    with replacing(path) as file:
        file.write(text.encode())
    return tally.outcome(notes)


WRITERS: dict[str, Callable[[Selection, Path], _Written]] = {
    **{extension[1:]: _rdf(rdf_format) for extension, rdf_format in FORMATS.items()},
    "graphml": partial(_graph, write_graphml),
    "csv": _csv,
    "eee": _eee,
    "model-index": _model_index,
}
_BY_EXTENSION = {
    **{f".{name}": name for name in WRITERS if name not in ("eee", "model-index")},
    **dict.fromkeys((".json", ".jsonl"), "eee"),
    **dict.fromkeys((".yaml", ".yml"), "model-index"),
}


def _format(path: Path, asked: str | None) -> str:
    by_extension = _BY_EXTENSION.get(path.suffix.lower())
    if asked is None:
        if by_extension is None:
            raise ExportError(f"{path}: the extension must be one of {', '.join(_BY_EXTENSION)}, or give --as.")
        return by_extension
    if asked.lower() not in WRITERS:
        raise ExportError(f"'{asked}' is no format: it must be one of {', '.join(WRITERS)}.")
    if asked.lower() == "model-index" and path.suffix.lower() == ".md":
        raise ExportError(f"{path}: the block would replace the whole card. Write a .yaml file, and paste it in.")
    return asked.lower()


def spare_sources(places: Iterable[Location], held: Iterable[Location], path: Path) -> None:
    """An export never takes the place of a document that the store was filled from, unless that is a dump."""
    location = location_of(path)
    if path.is_file() and location in {each.location for each in places} - {each.location for each in held}:
        raise ExportError(f"{path} is a source of this store, and the export would overwrite it. Choose another name.")


def export(selection: Selection, path: Path, asked: str | None = None) -> Listing[Exported]:
    name = _format(path, asked)
    if (selection.methods or selection.benchmarks) and not (selection.results or selection.findings):
        raise ExportError("No result or finding passes the filters, so nothing is written.")
    try:
        written = WRITERS[name](selection, path)
    except OSError as error:
        raise ExportError(f"{path} cannot be written: {error.strerror or error}.") from error
    return Listing([Exported(str(path), name, written.results, written.findings, written.left_out)], written.notes)
