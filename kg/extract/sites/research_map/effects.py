"""The table of measured effects: each row is a finding, and `a -> b` for one method is also two results."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

from kg.extract.cells import Number, is_missing, read_quantity
from kg.extract.notices import refusal
from kg.names import benchmark_name
from kg.read.lines import Line
from kg.read.pipe_table import pipe_rows
from kg.records import (
    BenchmarkRecord,
    FindingKind,
    FindingRecord,
    MethodRecord,
    MetricRecord,
    Notice,
    PaperRecord,
    ReportRecord,
    ResultRecord,
    Written,
)

_COLUMNS = ("what was changed", "where", "measured", "effect")
_ARROW = re.compile(r"-+>|→|⟶|=>")
_SWAP = re.compile(
    r"\bfrom\b.{1,200}\bto\b|\b(?:instead of|rather than|in place of|replac\w+|swap\w*|switch\w*|versus|vs)\b|->|→",
    re.I,
)
_SEVERAL = re.compile(r",|;| / |\d\w?/(?=[A-Z][A-Za-z]{2})|\b(?:and|or|versus|vs|across)\b", re.IGNORECASE)
_KIND_OF_METHOD = re.compile(
    r"\b(?:[A-Z]{2,}s|(?i:models|methods|baselines|systems|agents|networks|variants|humans|transformers|"
    r"family|series|all|most|average|various|several|multiple|both))\b|^(?:[A-Z]?LLM|VLM|CNN|(?i:model|method))$"
    r"|^(?i:best|top|strongest) "
)
_SEVERAL_BENCHMARKS = re.compile(
    r"\b(?:benchmarks|data ?sets)\b|^(?:average|avg\.?|mean) (?:over|of|across)\b", re.IGNORECASE
)
_OTHER_TEST = re.compile(r"(?:evaluat|test)\w* on\b", re.IGNORECASE)
_SIZE_WORDS = ("tiny", "mini", "nano", "small", "base", "medium", "large", "turbo", "pro", "flash", "instruct", "chat")
_LONGEST_NAME = 5


@dataclass(frozen=True, slots=True)
class EffectRow:
    """One row, as written."""

    line: Line
    change: str
    subject: str | None
    scope: str | None
    measured: str
    metric: str | None
    verdict: str | None
    values: tuple[str, str] | None

    @property
    def intervention(self) -> str:
        return re.sub(r" ?\(ablation\)", "", self.change, flags=re.IGNORECASE).strip() or self.change


def read_effects(lines: list[Line], notices: list[Notice]) -> list[EffectRow]:
    effects = []
    columns: tuple[str, ...] = _COLUMNS
    for row in pipe_rows(lines):
        folded = tuple(cell.casefold() for cell in row.cells)
        if _COLUMNS[0] in folded:
            columns = folded
        elif len(row.cells) != len(columns):
            message = f"the row has {len(row.cells)} cells where the header has {len(columns)}"
            notices.append(refusal(message, row.line.locator))
        elif not row.is_closed:
            notices.append(refusal("the row is cut off", row.line.locator))
        else:
            cells = {name: cell for name, cell in zip(columns, row.cells, strict=True) if not is_missing(cell)}
            if cells.get(_COLUMNS[0]):
                effects.append(_effect(row.line, *(cells.get(name, "") for name in _COLUMNS)))
            else:
                notices.append(refusal("the row does not say what was changed", row.line.locator))
    return effects


def _effect(line: Line, change: str, where: str, measured: str, verdict: str) -> EffectRow:
    subject, _, scope = (part.strip() for part in where.partition("·"))
    metric, colon, figures = measured.rpartition(": ")
    if not colon:
        metric, figures = ("", measured) if _ARROW.search(measured) else (measured, "")
    elif _ARROW.search(metric) or re.search(r": [-+]?[\d.]+%?[;,] ", metric):
        # One verdict on several metrics has no one before and after. The sentence keeps the figures.
        metric, figures = "", ""
    sides = [side.strip() for side in _ARROW.split(figures)]
    values = (sides[0], sides[1]) if len(sides) == 2 and all(map(_number, sides)) else None
    return EffectRow(
        line, change, subject or None, scope or None, measured, metric or None, verdict.lower() or None, values
    )


def _number(text: str) -> Number | None:
    return read_quantity(text, ".")


def names_one_method(subject: str, methods: Collection[str], benchmarks: Collection[str]) -> bool:
    """Whether "Where" names one system, and not a class of them, several, or a data set."""
    if subject in methods:
        return True
    if subject in benchmarks or _SEVERAL.search(subject) or _KIND_OF_METHOD.search(subject):
        return False
    words = re.sub(r"\([^()]{0,100}\)", "", subject).split()
    is_named = all(not word.islower() or any(map(str.isdigit, word)) or word in _SIZE_WORDS for word in words)
    return 0 < len(words) <= _LONGEST_NAME and is_named and not benchmark_name(subject).is_registered


def effect_findings(
    effects: list[EffectRow], paper: PaperRecord, methods: Collection[str], benchmarks: Collection[str]
) -> tuple[list[FindingRecord], list[ResultRecord]]:
    measured = [effect for effect in effects if _gives_results(effect, methods, benchmarks)]
    befores = _befores(measured, paper)
    findings: list[FindingRecord] = []
    results: dict[ResultRecord, None] = {}
    for effect in effects:
        finding = _finding(effect, paper)
        if before := befores.get(effect):
            after = _result(effect, 1, effect.intervention, paper)
            results.update({before: None, after: None})
            finding = replace(finding, before_result=before, after_result=after)
        findings.append(finding)
    return findings, list(results)


def _gives_results(effect: EffectRow, methods: Collection[str], benchmarks: Collection[str]) -> bool:
    if not (effect.values and effect.subject and effect.scope and effect.metric):
        return False
    is_one_benchmark = effect.scope in benchmarks or not re.search(r"\b(?:vs|versus)\b|->|→", effect.scope)
    is_named = effect.scope in benchmarks or not _SEVERAL_BENCHMARKS.search(effect.scope)
    is_same_test = not _OTHER_TEST.match(effect.change) or not _names(effect.change, effect.scope)
    # In "use Wren instead of Lark" for Wren, the number before is Lark's.
    is_same_method = not (_SWAP.search(effect.change) and _swaps(effect.change, effect.subject))
    is_one_pair = is_one_benchmark and is_named and is_same_test and is_same_method
    return is_one_pair and names_one_method(effect.subject, methods, benchmarks)


def _names(change: str, scope: str) -> bool:
    return re.search(rf"(?<![\w-]){re.escape(scope.split()[0])}(?![\w-])", change) is not None


def _swaps(change: str, subject: str) -> bool:
    """Whether the subject itself is what is put in or taken out."""
    name = re.escape(subject)
    opening = r"(?:^|\b(?i:use|using|replace|with|instead of|rather than|from|switch to) )"
    return re.search(rf"{opening}{name}(?:$| \(| (?:instead|rather|in place|with|by|to)\b)", change) is not None


def _befores(effects: list[EffectRow], paper: PaperRecord) -> dict[EffectRow, ResultRecord]:
    """Rows that start from the same number share one result."""
    starts: dict[object, dict[object, list[EffectRow]]] = defaultdict(lambda: defaultdict(list))
    for effect in effects:
        number = _number(effect.values[0]) if effect.values else None
        starts[effect.subject, effect.scope, effect.metric][number.value if number else None].append(effect)
    befores = {}
    for by_value in starts.values():
        for sharing in by_value.values():
            is_untouched = len(by_value) == 1 and not all(_SWAP.search(effect.change) for effect in sharing)
            setting = "none" if is_untouched else f"before: {sharing[0].intervention}"
            befores.update(dict.fromkeys(sharing, _result(sharing[0], 0, setting, paper)))
    return befores


def _result(effect: EffectRow, side: int, intervention: str, paper: PaperRecord) -> ResultRecord:
    values = effect.values or ("", "")
    written = Written(effect.subject or "", effect.scope or "", effect.metric or "", values[side])
    number, other = _number(values[side]), _number(values[1 - side])
    unit = _unit(number, other) if number and other else None
    return ResultRecord(
        method=MethodRecord(written.method),
        benchmark=BenchmarkRecord(written.benchmark),
        metric=MetricRecord(written.metric, unit=unit),
        value=number.value if number else None,
        written=written,
        locator=effect.line.locator,
        settings=(("intervention", intervention),),
        report=ReportRecord(paper=paper),
        stderr=number.spread if number else None,
        mark=number.mark if number else None,
    )


def _unit(number: Number, other: Number) -> str | None:
    """In "61 -> 64%" the unit is written once for both. In "0.61 -> 64%" it may not be."""
    may_be_fraction = other.unit == "percent" and 0 < number.value <= 1 and other.value > 10
    return number.unit or (None if may_be_fraction and number.value != round(number.value, 1) else other.unit)


def _finding(effect: EffectRow, paper: PaperRecord) -> FindingRecord:
    before, after = map(_number, effect.values or ("", ""))
    return FindingRecord(
        kind=FindingKind.EFFECT,
        text=_sentence(effect),
        locator=effect.line.locator,
        paper=paper,
        intervention=effect.intervention,
        subject=effect.subject,
        scope=effect.scope,
        metric=effect.metric,
        verdict=effect.verdict,
        before=before.value if before else None,
        after=after.value if after else None,
    )


def _sentence(effect: EffectRow) -> str:
    subject = f" for {effect.subject}" if effect.subject else ""
    scope = f", measured on {effect.scope}" if effect.scope else ""
    measured = f" ({effect.measured})" if effect.measured else ""
    return f"{effect.change}: {effect.verdict or 'no verdict'}{subject}{scope}{measured}."
