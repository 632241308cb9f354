"""Results as Every Eval Ever records: one for each method in each report of each source."""

import re
import time
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from kg.ask.engine import objects
from kg.ask.results import Result
from kg.rdf.terms import digest
from kg.records import RunBy
from kg.store.protocols import Quads

Record = dict[str, Any]

SCHEMA_VERSION = "0.3.0"
_UNKNOWN = "unknown"
_UNITS = {"fraction": "proportion"}
_LONGEST_NAME = 80


def _known(**fields: object) -> Record:
    return {name: value for name, value in fields.items() if value not in (None, "", {})}


def _texts(**fields: object) -> Mapping[str, str]:
    """The schema takes only strings as details."""
    return {name: "true" if value is True else str(value) for name, value in _known(**fields).items()}


def _relationship(graph: Quads, result: Result) -> str:
    """A paper's authors also run others' methods, so they are the first party only for their own."""
    if result.run_by == RunBy.INDEPENDENT:
        return "third_party"
    if result.run_by != RunBy.AUTHORS:
        return "other"
    is_own = (
        result.paper_id is None
        or result.paper_id in objects(graph, result.method_id, "originPaper")
        or result.method_id in objects(graph, result.paper_id, "introduces")
    )
    return "first_party" if is_own else "other"


def _evaluation(result: Result) -> Record:
    error = None if result.stderr is None else {"value": result.stderr}
    place = _texts(
        source=result.source,
        locator=result.locator,
        written_value=result.written.value,
        note=result.note,
        written_by_model=result.written_by_model or None,
        set_by_user=", ".join(result.set_by_user),
        direction_basis=result.direction_basis,
        unit_basis=result.unit_basis,
    )
    return _known(
        evaluation_result_id=result.id,
        evaluation_name=result.benchmark,
        evaluation_timestamp=result.date,
        source_data=_known(
            dataset_name=result.benchmark, source_type="other", additional_details=_texts(split=result.split)
        ),
        metric_config=_known(
            metric_name=result.metric,
            metric_unit=_UNITS.get(result.unit or "", result.unit),
            lower_is_better=result.direction == "lower",
        ),
        score_details=_known(
            score=result.value, details=place, uncertainty=_known(standard_error=error, num_samples=result.n)
        ),
        generation_config=_known(additional_details=dict(result.settings)),
    )


def _shared(result: Result) -> tuple[str | None, ...]:
    """What a record says once for all its results."""
    library = (result.settings.get(key) for key in ("harness", "harness_version"))
    return result.source_id, result.method_id, result.report_id, result.run_by, *library


def _slug(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9.]+", "-", text)[:_LONGEST_NAME].strip("-.") or "unnamed"


def _record(graph: Quads, results: Sequence[Result], now: str) -> Record:
    first = results[0]
    origin = _texts(
        source_id=first.source_id,
        url=next(iter(objects(graph, first.source_id, "url")), None),
        paper=first.paper,
        run_by=first.run_by,
    )
    return {
        "schema_version": SCHEMA_VERSION,
        "evaluation_id": f"{_slug(first.source)}/{_slug(first.method)}/{digest(*_shared(first))}",
        "retrieved_timestamp": now,
        "source_metadata": {
            "source_name": first.source,
            "source_type": "documentation",
            "source_organization_name": _UNKNOWN,
            "evaluator_relationship": _relationship(graph, first),
            "additional_details": origin,
        },
        "eval_library": {
            "name": first.settings.get("harness", _UNKNOWN),
            "version": first.settings.get("harness_version", _UNKNOWN),
        },
        "model_info": {
            "name": first.method,
            "id": first.method,
            "additional_details": {"deployment_type": _UNKNOWN, "model_availability": _UNKNOWN},
        },
        "evaluation_results": [_evaluation(result) for result in results],
    }


def fits(result: Result) -> bool:
    """The schema demands a direction, and has no word for an unknown one."""
    return result.direction is not None


def record_of(result: Result) -> Hashable:
    return _shared(result) if fits(result) else None


def records(graph: Quads, results: Iterable[Result]) -> Iterator[Record]:
    """Of results that fit, where those of one record stand together."""
    now = str(int(time.time()))
    return (_record(graph, list(group), now) for _, group in groupby(results, _shared))


def file_name(record: Record) -> str:
    """The same at each export, so that a second one into a folder doubles nothing."""
    return "-".join(record["evaluation_id"].split("/")[1:]) + ".json"
