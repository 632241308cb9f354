"""Finds the column that keeps all rows of a file from being ranked together."""

from collections.abc import Iterator, Sequence

from kg.extract.results_file.words import is_a
from kg.names import setting, setting_key
from kg.names.declared import declared_kind
from kg.records import Notice, ResultRecord, SettingKind


def separating_columns(results: Sequence[ResultRecord]) -> Iterator[Notice]:
    names = dict.fromkeys(name for settings in dict.fromkeys(each.settings for each in results) for name, _ in settings)
    for name in names:
        if not _may_be_no_protocol(name):
            continue
        if _keeps_apart(name, results):
            yield Notice(
                f"the column '{name}' counts as protocol and keeps every row apart, so none are ranked together; "
                f"head it '{name} (descriptive)' if it describes the method, "
                f"or '{name} (incidental)' if rows that differ in it are repeats"
            )
        elif _parts_a_method(name, results):
            yield Notice(
                f"the column '{name}' counts as protocol, so a method's rows that differ in it are ranked apart; "
                f"head it '{name} (incidental)' if they are repeats to be averaged, or '{name} (protocol)' if not"
            )


def _may_be_no_protocol(name: str) -> bool:
    """Whoever varies the shots or the subset means to."""
    known, key = setting(name, "1"), setting_key(name)
    if declared_kind(name)[1] or known is None or known.kind is not SettingKind.PROTOCOL:
        return False
    return key in (None, "fold") or is_a("of training in an export", key)


def _keeps_apart(name: str, results: Sequence[ResultRecord]) -> bool:
    """No two methods share a value, or there is one method and no two of its rows do."""
    holders: dict[tuple[object, ...], str] = {}
    has_repeats = False
    for each in results:
        value = next((cell for key, cell in each.settings if key == name), None)
        place = (each.benchmark.name, each.metric.name, each.split, each.report, value)
        has_repeats = has_repeats or place in holders
        if holders.setdefault(place, each.method.name) != each.method.name:
            return False
    tables = len({place[:-1] for place in holders})
    has_rivals = len({(place[:-1], method) for place, method in holders.items()}) > tables
    return has_rivals or (len(holders) > tables and not has_repeats)


def _parts_a_method(name: str, results: Sequence[ResultRecord]) -> bool:
    """Two of its rows differ in nothing else, but for the names of their runs."""
    parted = {
        settings: (
            dict(settings).get(name),
            tuple(pair for pair in settings if pair[0] != name and setting_key(pair[0]) not in ("seed", "run")),
        )
        for settings in {each.settings for each in results}
    }
    values: dict[tuple[object, ...], str | None] = {}
    for each in results if len({value for value, _ in parted.values()}) > 1 else ():
        value, others = parted[each.settings]
        place = (each.method.name, each.benchmark.name, each.metric.name, each.split, each.report, others)
        if values.setdefault(place, value) != value:
            return True
    return False
