"""What an assistant sees of each row: the keys of `--format json`, less the bookkeeping and what is empty."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from kg.ask.best import Placing
from kg.ask.compare import Comparison
from kg.ask.effects import Case, Effect
from kg.ask.findings import Finding, summed_up
from kg.ask.formatting import number
from kg.ask.lineage import Gain, Relative
from kg.ask.listing import Row, grouped
from kg.ask.paper import PaperMap
from kg.ask.results import Result, printed
from kg.ask.table import TableCell
from kg.ask.trace import Trace
from kg.audit.flags import Flag
from kg.mcp.pages import Json
from kg.rdf.terms import PREFIXES
from kg.web.browse.index import Hit

_BOARDS_LISTED = 8
_CASES_IN_A_ROW = 6
_GAINS_SHOWN = 3
_BASELINES_SHOWN = 3
_OTHER_VALUES_SHOWN = 3
_ID_KINDS = ("method", "benchmark", "metric", "paper")
_OF_A_RESULT = (
    "sd runs stderr n margin settings source locator paper run_by origin_id origin_source is_reference mixed_scales "
    "mark note doubts written_by_model named_by_model set_by_user user_notes"
)


def _short(key: str, value: object) -> object:
    """An id in the form that the tools take, and a difference without the noise of binary arithmetic."""
    if isinstance(value, float):
        return float(number(value))
    if isinstance(value, str) and (key == "id" or key.endswith("_id")):
        kind = next((kind for kind in _ID_KINDS if value.startswith(PREFIXES[kind])), None)
        return value.replace(PREFIXES[kind], f"{kind}:", 1) if kind else value.removeprefix(PREFIXES["result"])
    return value


def _filled(**values: object) -> Json:
    """Zero is a value."""
    return {
        key: _short(key, value)
        for key, value in values.items()
        if value is not None and value is not False and value not in ("", (), [], {})
    }


def _picked(row: Row, keys: str) -> Json:
    return _filled(**{key: getattr(row, key) for key in keys.split()})


def whole(row: Row) -> Json:
    return _filled(**row.to_dict())


def result(row: Result) -> Json:
    """That its unit or direction is not known is a warning, and so stays."""
    return {
        **_picked(row, "id method benchmark split metric"),
        "value": float(Decimal(printed(row))) if row.repeats else row.value,
        "unit": row.unit or "unknown",
        "direction": row.direction or "unknown",
        **_picked(row, _OF_A_RESULT),
        **_filled(date=row.date or row.paper_date),
    }


def _side(row: Result) -> Json:
    """A result beside another on the same benchmark by the same metric."""
    return {key: value for key, value in result(row).items() if key not in ("metric", "direction", "paper", "date")}


def _score(row: Placing | TableCell) -> Json:
    return _filled(score=None if row.score == row.value else row.score)


def _first(things: Sequence[object], most: int, rest: str) -> list[object]:
    return [*things[:most], *[f"{len(things) - most:,} more: {rest}"] * (len(things) > most)]


def placing(row: Placing) -> Json:
    others = _first(row.other_values, _OTHER_VALUES_SHOWN, "`trace` lists them")
    return {
        "board": row.board,
        "rank": row.rank,
        **result(row),
        **_score(row),
        **_picked(row, "evidence within_noise_of picked"),
        **_filled(sources=row.sources > 1 and row.sources, other_values=others),
    }


def boards(rows: Sequence[Placing], offset: int) -> Json:
    """From the board that holds the row at the offset on, each with the offset at which it starts."""
    listed, start = [], 0
    for own in grouped(rows, lambda row: row.board):
        if start + len(own) > offset:
            listed.append({**_picked(own[0], "board board_label board_reason"), "methods": len(own), "offset": start})
        start += len(own)
    return _filled(boards=_first(listed, _BOARDS_LISTED, "a later offset lists them"))


def cell(row: TableCell) -> Json:
    return {**_picked(row, "row column"), **result(row), **_score(row), **_picked(row, "evidence is_best footnotes")}


def _verdict(row: Comparison) -> Json:
    shared = [_filled(method=each.method, a=_place(each.a), b=_place(each.b)) for each in row.shared_baselines]
    return {
        **_picked(row, "verdict evidence reasons to_settle warnings better difference margin interval test paired_by"),
        **({"within_noise": row.within_noise} if row.better else {}),
        **_filled(shared_baselines=_first(shared, _BASELINES_SHOWN, "`paper` lists each report's results")),
    }


def _place(row: Result) -> Json:
    keys = ("id", "value", "unit", "source", "locator", "doubts", "written_by_model")
    return {key: value for key, value in result(row).items() if key in keys}


def comparison(row: Comparison) -> Json:
    return {"a": result(row.a), "b": result(row.b), **_verdict(row)}


def _gain(row: Gain) -> Json:
    return {"result": result(row.result), "base": _side(row.base), **_picked(row, "verdict gain reasons")}


def relative(row: Relative) -> Json:
    """The gains that could be worked out come first."""
    gains = [_gain(each) for each in sorted(row.gains, key=lambda each: each.gain is None)]
    return {**whole(row), **_filled(gains=_first(gains, _GAINS_SHOWN, "`compare` a method with its base"))}


def _case(row: Case) -> Json:
    return {**whole(row), **_filled(curve=[whole(point) for point in row.curve])}


def effect(row: Effect) -> Iterator[Json]:
    """One with many cases takes several rows, so that `offset` reaches them all."""
    head, cases = whole(row), [_case(each) for each in row.cases]
    for start in range(0, len(cases) or 1, _CASES_IN_A_ROW):
        own = cases[start : start + _CASES_IN_A_ROW]
        shown = f"{start + 1} to {start + len(own)} of {len(cases)}" * (len(own) < len(cases))
        yield {**head, **_filled(cases=own, cases_shown=shown)}


def _finding(row: Finding) -> Json:
    return _picked(row, "text verdict before after before_id after_id basis quotation source locator written_by_model")


def hit(row: Hit, finding: Finding | None) -> Json:
    """A finding may hold numbers, and so has its place."""
    return {**whole(row), **(_picked(finding, "verdict basis source locator after_id") if finding else {})}


def _parts(**parts: Sequence[Json]) -> tuple[Json, list[Json]]:
    """The rows of all parts in turn, and where each part starts."""
    rows, listed = list[Json](), {}
    for name, own in parts.items():
        if own:
            listed[name] = {"rows": len(own), "offset": len(rows)}
            rows += ({"part": name, **each} for each in own)
    return _filled(parts=listed), rows


def paper(row: PaperMap) -> tuple[Json, list[Json]]:
    def passages(*parts: Row | None) -> list[Json]:
        return [_picked(each, "text source written_by_model") for each in parts if each]

    def by_source(parts: Sequence[Row]) -> list[Json]:
        """A list of names takes one row."""
        own = grouped(passages(*parts), lambda each: (each["source"], "written_by_model" in each))
        return [{**same[0], "text": "; ".join(each["text"] for each in same)} for same in own]

    parts, rows = _parts(
        about=[_picked(row, "authors url code_urls tasks topic topic_written_by_model abstract sources")],
        summary=passages(row.summary),
        problem=passages(row.problem),
        approach=passages(row.approach),
        introduces=by_source(row.introduces),
        builds_on=by_source(row.builds_on),
        compares_with=by_source(row.compares_with),
        setup=passages(*row.setup),
        key_results=[*map(_finding, row.key_results)],
        effects=[*map(_finding, summed_up(row.effects))],
        surprises=[*map(_finding, row.surprises)],
        limitations=[*map(_finding, row.limitations)],
        closest=[*map(whole, row.closest)],
        results=[{key: value for key, value in result(each).items() if key != "paper"} for each in row.results],
    )
    return {**_picked(row, "id title venue date arxiv_id doi"), **parts}, rows


def trace(row: Trace) -> tuple[Json, list[Json]]:
    lines = [f"{each.number}: {each.before}{each.cell and f'«{each.cell}»'}{each.after}" for each in row.lines]
    own = {**result(row.result), **_filled(written=whole(row.result.written), how_known=row.how_known, lines=lines)}
    return _parts(
        result=[own],
        origin=[result(row.origin)] if row.origin else [],
        copies=[*map(result, row.copies)],
        elsewhere=[{**result(each.b), **_verdict(each)} for each in row.elsewhere],
    )


def flag(row: Flag) -> Json:
    results = [_short("id", each) for each in row.results]
    return {**_picked(row, "severity code message line places"), **_filled(results=results)}
