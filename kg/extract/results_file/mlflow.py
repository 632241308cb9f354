"""MLflow's CSV files: those of its pages, and `search_runs().to_csv()`."""

from collections.abc import Set

from kg.extract.results_file.run_table import Logged, RunTable, take_prefixes

_PREFIXES = {"metrics.": Logged.METRIC, "params.": Logged.PARAMETER, "tags.": Logged.TAG}
_ESCAPED = ("'-", "'+", "'=", "'@")


def recognises(names: Set[str]) -> bool:
    if any(name.startswith("metrics.") for name in names):
        return "run_id" in names or any(name.startswith(("params.", "tags.")) for name in names)
    return "run id" in names and not names.isdisjoint(("source type", "source name", "start time", "run"))


def tidy(table: RunTable) -> None:
    take_prefixes(table, _PREFIXES)
    for column in table.columns:
        # The page puts an apostrophe before what a spreadsheet would take for a formula, such as -0.5.
        column.cells = [cell[1:] if cell.startswith(_ESCAPED) else cell for cell in column.cells]
