"""A harness's printed table among a page's own, as in a README."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import partial

from kg.records import Extraction, Hints, TableAccount

_LINE = re.compile(r"line (\d+)")


def _is_inside(lines: Collection[int], locator: str | None) -> bool:
    return bool((found := _LINE.match(locator or "")) and int(found[1]) in lines)


def is_corrected(page: Extraction, lines: Collection[int], hints: Hints) -> bool:
    """Whether the user has said how to read a table on those lines."""
    numbers = {hint.table for hint in hints.tables}
    return any(each.number in numbers and _is_inside(lines, each.locator) for each in page.tables)


def without_lines(page: Extraction, lines: Collection[int]) -> Extraction:
    """What the page says elsewhere. Read as any other table, those lines give filters as methods, errors as scores."""
    is_inside = partial(_is_inside, lines)
    gone = {each.table for each in page.results if is_inside(each.locator)}
    return replace(
        page,
        results=tuple(each for each in page.results if not is_inside(each.locator)),
        findings=tuple(
            each
            for each in page.findings
            if not any(result and is_inside(result.locator) for result in (each.before_result, each.after_result))
        ),
        derivations=tuple(each for each in page.derivations if not is_inside(each.locator)),
        notices=tuple(each for each in page.notices if not is_inside(each.locator) and each.locator not in gone),
        tables=tuple(
            TableAccount(each.locator, each.caption, 0, ("It is read as a harness's output.",), each.number)
            if each.locator in gone or is_inside(each.locator)
            else each
            for each in page.tables
        ),
    )


def says_more(page: Extraction) -> bool:
    is_damaged = page.title and any(notice.refused for notice in page.notices)
    return bool(page.results or page.findings or page.profiles or page.methods or page.derivations or is_damaged)


def with_run(page: Extraction, run: Extraction) -> Extraction:
    return replace(page, results=(*page.results, *run.results), notices=(*page.notices, *run.notices))
