"""Write a selection to a file, in the format that is asked for or that the extension names."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from pyoxigraph import RdfFormat, Store

from kg.ask.engine import instances
from kg.ask.formatting import counted, first_few
from kg.ask.listing import Listing, Row, columns_of
from kg.ask.results import Result, caveats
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


def _only_results(selection: Selection, written: list[Result], notes: Iterable[str] = ()) -> _Written:
    said = [*notes, *_quarantine_notes(selection), *caveats(selection.engine, written)]
    if selection.findings:
        said.append(f"Left out: {counted(len(selection.findings), 'finding')}, since the format holds only results.")
    return _Written(len(written), left_out=len(selection.results) - len(written), notes=said)


def _csv(selection: Selection, path: Path) -> _Written:
    with replacing(path) as file:
        lines = csv_lines((each.to_dict() for each in selection.results), list(columns_of(Result)))
        file.writelines(line.encode() for line in lines)
    return _only_results(selection, selection.results)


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


def _eee(selection: Selection, path: Path) -> _Written:
    fitting = list(filter(every_eval_ever.fits, selection.results))
    notes = []
    if metrics := sorted({result.metric for result in selection.results if not every_eval_ever.fits(result)}):
        notes.append(
            f"Left out: {counted(len(selection.results) - len(fitting), 'result')} with no known direction, which the "
            f"schema demands ({first_few(metrics)}). `kg declare` sets one."
        )
    if not fitting:
        raise ExportError(" ".join(["There is no result to write.", *notes]))
    _write_records(every_eval_ever.records(selection.engine.graph, fitting), path)
    return _only_results(selection, fitting, notes)


def _model_index(selection: Selection, path: Path) -> _Written:
    if not selection.results:
        raise ExportError("There is no result to write.")
    text, notes = model_index(selection.engine.graph, selection.results)
    with replacing(path) as file:
        file.write(text.encode())
    return _only_results(selection, selection.results, notes)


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
