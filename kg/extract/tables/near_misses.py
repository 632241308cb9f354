"""A delimited file that is meant as a results file, but lacks its methods or its values."""

from collections.abc import Sequence

from kg.extract.results_file import REQUIRED
from kg.extract.tables.columns import Column
from kg.extract.tables.words import is_a
from kg.names import setting_key


def lacking_column(columns: Sequence[Column]) -> str | None:
    """Why it is refused. Read as any other table, it would get a method or a value that its author never meant."""
    headings = [column.own_heading.replace("_", " ").casefold() for column in columns]
    for_methods = [column for column in columns if is_a("method heading", column.own_heading)]
    named = len(set(headings) & set(REQUIRED))
    if for_methods and named >= 2 and not any(column.texts for column in for_methods):
        return f"the column '{for_methods[0].own_heading}' is empty, so no row has a method"
    if named < len(REQUIRED) - 1:
        return None
    has_values = any(is_a("plain value", heading) or is_a("average", heading) for heading in headings)
    has_methods = for_methods or any(
        is_a("method heading", heading.rpartition(" ")[2]) and not setting_key(heading) for heading in headings
    )
    lacking = "value" if not has_values else None if has_methods else "method"
    return lacking and f"the header lacks the column '{lacking}' (a results file needs {', '.join(REQUIRED)})"
