"""An answer as JSON that is short enough for an assistant, and says what it leaves out."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kg.ask.formatting import counted

Json = dict[str, Any]

MOST_CHARACTERS = 11_000
_ROOM_FOR_NOTES = 3_500
_ROOM_FOR_HEAD = 2_500
_ROOM_FOR_PAGING = 400
_LONGEST_NOTE = 700
_LONGEST_ERROR = 3_000
# The longest text and the longest list, tried in turn on what does not fit.
_CUTS = ((2000, 40), (1000, 20), (400, 10), (200, 5), (80, 3), (40, 1))


@dataclass(frozen=True, slots=True)
class Found:
    rows: Iterable[Json]
    """From the first on. They are read only as far as the page goes."""
    notes: Sequence[str] = ()
    total: int | None = None
    head: Json = field(default_factory=dict)
    """What stands above the rows on every page."""


def _dumped(value: object) -> str:
    """SPARQL can give INF and NaN, which JSON lacks."""
    plain = json.loads(json.dumps(value), parse_constant=lambda name: str(float(name)))
    return json.dumps(plain, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()


def _cut(value: Any, characters: int, items: int) -> Any:
    if isinstance(value, str) and len(value) > characters:
        return f"{value[:characters]}… [{counted(len(value) - characters, 'more character')}]"
    if isinstance(value, Mapping):
        return {key: _cut(each, characters, items) for key, each in value.items()}
    if isinstance(value, list | tuple):
        more = [f"… [{len(value) - items:,} more]"] * (len(value) > items)
        return [*(_cut(each, characters, items) for each in value[:items]), *more]
    return value


def _fitted(row: Json, room: int) -> Json:
    for characters, items in _CUTS:
        cut: Json = _cut(row, characters, items)
        if len(_dumped(cut)) <= room:
            return cut
    return {"left_out": f"It has {len(_dumped(row)):,} characters, too many to show. Ask for less of it."}


def _notes(notes: Sequence[str]) -> list[str]:
    shown = [_cut(note, _LONGEST_NOTE, 0) for note in notes]
    room, kept = _ROOM_FOR_NOTES, 0
    while kept < len(shown) and (room := room - len(_dumped(shown[kept])) - 1) >= 0:
        kept += 1
    more = f"Left out: {counted(len(shown) - kept, 'more note')}. A narrower question has fewer."
    return shown[:kept] + [more] * (kept < len(shown))


def page(found: Found, offset: int, limit: int) -> str:
    """As many whole rows as fit. Only one that would not fit by itself is cut."""
    head = found.head if len(_dumped(found.head)) <= _ROOM_FOR_HEAD else _fitted(found.head, _ROOM_FOR_HEAD)
    rows: list[Json] = []
    answer = {**head, "rows": rows, "notes": (notes := _notes(found.notes))}
    room, seen, has_more = MOST_CHARACTERS - _ROOM_FOR_PAGING - len(_dumped(answer)), 0, False
    for seen, row in enumerate(found.rows, start=1):
        if seen <= offset:
            continue
        size = len(_dumped(row)) + 1
        if has_more := len(rows) == limit or (size > room and bool(rows)):
            break
        if size > room:
            notes.append("The row is too long, and is cut where it says so.")
        rows.append(row if size <= room else _fitted(row, room))
        room -= size
    total = found.total if has_more else seen
    if has_more:
        end, of = offset + len(rows), f" of {total:,}" if total else ", and there are more"
        notes.append(f"These are rows {offset + 1} to {end}{of}. For the next, call again with offset={end}.")
    elif offset and not rows:
        notes.append(f"The offset is past the end: the answer has {counted(seen, 'row')}.")
    return _dumped({**answer, "total": total, "next_offset": offset + len(rows) if has_more else None})


def short_error(message: str) -> str:
    """An error may quote what was asked. Its end is kept, since the near matches stand there."""
    half = _LONGEST_ERROR // 2
    text = message if len(message) <= _LONGEST_ERROR else f"{message[:half]} … {message[-half:]}"
    return text.encode(errors="replace").decode()
