"""The rows that ingest, preview, remove, push and the corrections answer with."""

from dataclasses import dataclass, field
from typing import Literal

from kg.ask.listing import Row
from kg.ask.results import Result

Status = Literal["added", "replaced", "unchanged", "failed", "skipped"]


def status_of(before: object, now: object) -> Status:
    return "added" if before is None else "unchanged" if before == now else "replaced"


@dataclass(frozen=True, slots=True)
class Ingested(Row):
    """One document of an ingest. `skipped` is for a folder's files that are of no kind that `kg` reads."""

    location: str
    status: Status
    source_id: str | None = None
    format: str | None = None
    results: int = 0
    findings: int = 0
    quarantined: int = 0
    problems: tuple[str, ...] = ()
    """What was refused or quarantined, each with its place and cause."""
    notes: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    """For a document that replaced an earlier one, how its results differ."""
    doubtful_tables: int = 0
    """How many of its tables hold results with doubts."""
    skipped_for: str = field(default="", repr=False, compare=False)
    """The cause without this file's details, which the notes hold."""

    @property
    def landed(self) -> bool:
        return self.status not in ("failed", "skipped")


@dataclass(frozen=True, slots=True)
class Removed(Row):
    location: str
    source_id: str
    still_at: tuple[str, ...]
    """Copies of the document that keep its content in the store."""


@dataclass(frozen=True, slots=True)
class Pushed(Row):
    """How many sources the push added to the server, replaced there, removed, and left as they were."""

    endpoint: str
    added: int
    replaced: int
    removed: int
    unchanged: int


@dataclass(frozen=True, slots=True)
class TablePreview(Row):
    """How one table would be read, or why it would be passed over. With no locator, it is about the whole file."""

    location: str
    locator: str | None
    caption: str | None
    explanation: tuple[str, ...]
    problems: tuple[str, ...]
    results: tuple[Result, ...]
    number: str | None = None
    """What `correct` takes for the table: the number that the document prints, if it does."""
    columns: tuple[str, ...] = ()
    """The words at the head of each."""
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Correction(Row):
    id: str
    action: str
    """The command that made it."""
    text: str
    location: str | None
    """Its document, if it is about one."""
    lapsed: str | None = None
    """Why it bears on nothing now. It is kept, and applies again when it can."""
