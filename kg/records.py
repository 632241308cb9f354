"""What an extractor finds in a document, with names as written. Nothing here has an identity yet."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Literal


class Direction(StrEnum):
    HIGHER = "higher"
    LOWER = "lower"


class Basis(StrEnum):
    """How a fact is known."""

    STATED = "stated"
    REGISTRY = "registry"
    INFERRED = "inferred"
    MODEL = "model"
    USER = "user"


class RunBy(StrEnum):
    AUTHORS = "authors"
    QUOTED = "quoted"
    INDEPENDENT = "independent"


class FindingKind(StrEnum):
    KEY_RESULT = "key_result"
    EFFECT = "effect"
    SURPRISE = "surprise"
    LIMITATION = "limitation"


class DerivationKind(StrEnum):
    """From the one that says most to the one that says least."""

    DISTILLED_FROM = "distilled from"
    FINE_TUNED_FROM = "fine-tuned from"
    HAS_COMPONENT = "has as a component"
    EXTENDS = "extends"


class Role(StrEnum):
    """What a label of a table says of the numbers that it stands over or beside."""

    METHOD = "method"
    VARIANT = "variant"
    """A part or property of a method, such as its backbone."""
    BENCHMARK = "benchmark"
    METRIC = "metric"
    SUBSET = "subset"
    SPLIT = "split"
    CONDITION = "condition"
    """Of the evaluation, such as a level of noise."""
    NOTHING = "nothing"


class SettingKind(StrEnum):
    PROTOCOL = "protocol"
    DESCRIPTIVE = "descriptive"
    INCIDENTAL = "incidental"


@dataclass(frozen=True, slots=True)
class PaperRecord:
    """A mention of a paper. It needs one of `arxiv_id`, `doi`, `url` and `title`."""

    title: str | None = None
    arxiv_id: str | None = None
    doi: str | None = None
    url: str | None = None
    external_id: str | None = None
    """The id that the citing site gives it."""
    venue: str | None = None
    date: str | None = None
    """ISO 8601: a year, a month or a day."""
    authors: tuple[str, ...] = ()
    abstract: str | None = None
    code_urls: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class MethodRecord:
    name: str
    """Without markup, but with its size: a size in a column of its own is appended."""
    group: str | None = None
    """The heading that the source lists it under."""
    derived_from: tuple[str, ...] = ()
    """Only for what no `base model` setting of the result says already."""
    origin: PaperRecord | None = None
    code_urls: tuple[str, ...] = ()
    weights_url: str | None = None
    config: str | None = None
    """The path or address of the file that defines it."""
    description: str | None = None
    is_reference: bool = False
    """Set where only the context tells; names such as "Human" and "Chance" are known anyway."""


@dataclass(frozen=True, slots=True)
class BenchmarkRecord:
    name: str
    """It may hold a version and a split, which are taken out later."""
    task: str | None = None
    description: str | None = None
    size: int | None = None
    """The number of items that are scored."""


@dataclass(frozen=True, slots=True)
class MetricRecord:
    """A metric as the source gives it. `direction` and `unit` are set only where the source states them."""

    name: str
    """It may hold an arrow and a unit, which are taken out later."""
    direction: Direction | None = None
    unit: str | None = None
    definition: str | None = None
    group: str | None = None
    """The header above it."""
    minimum: Decimal | None = None
    maximum: Decimal | None = None
    """The range that the source states, on the scale of its values."""
    measured_as: str | None = None
    """A known metric that a local name stands for: "accuracy" for a column named after a subtask."""
    is_initials: bool = False
    """Such as "EM" in a printed table. It labels the metric until a source spells that out."""
    is_against_usage: bool = False
    """The table's bold type goes against the direction that the name suggests, so none is inferred."""


@dataclass(frozen=True, slots=True)
class ReportRecord:
    """One table measured by one party. Equal records in one document are one report."""

    name: str = ""
    paper: PaperRecord | None = None
    from_collection: bool = False
    """A collection's rows belong to their paper, whichever of its pages holds them."""


@dataclass(frozen=True, slots=True)
class Written:
    """A result's text, just as the source prints it."""

    method: str
    benchmark: str
    metric: str
    value: str


@dataclass(frozen=True, slots=True)
class Doubt:
    """A close call in reading a result. The message is only shown: code decides on the other fields."""

    message: str
    part: Role | Literal["column"] | None = None
    """Giving this part settles it: the method, the benchmark, the metric, or what the result's column measures."""
    is_unnamed: bool = False
    """Nothing names that part, so there is not even a guess."""
    label: str | None = None
    """The first label of the row or column whose role is in doubt."""


@dataclass(frozen=True, slots=True)
class ResultRecord:
    method: MethodRecord
    benchmark: BenchmarkRecord
    metric: MetricRecord
    value: Decimal | None
    """None where a number should stand and does not: the result is then quarantined."""
    written: Written
    locator: str
    """The place in the source, such as "line 22"."""
    split: str | None = None
    settings: tuple[tuple[str, str], ...] = ()
    report: ReportRecord | None = None
    quoted_in: ReportRecord | None = None
    """The table that prints a quoted result, which is not its report."""
    run_by: RunBy | None = None
    stderr: Decimal | None = None
    sample_size: int | None = None
    date: str | None = None
    """ISO 8601: a year, a month or a day."""
    external_id: str | None = None
    mark: str | None = None
    """A footnote mark on the value, or on its row."""
    note: str | None = None
    """What the source says that the mark means."""
    written_by_model: bool = False
    """For a document of which a model wrote only some numbers."""
    is_bold: bool = False
    is_headline: bool = False
    """True for the one of a run's metrics that the source puts forward."""
    verified: bool | None = None
    """Whether the host has verified this one number, where the format says."""
    table: str = ""
    """Tells a document's tables apart: scales are inferred within one."""
    set_by_user: tuple[str, ...] = ()
    user_notes: tuple[str, ...] = ()
    """No extractor sets these two."""
    doubts: tuple[Doubt, ...] = ()
    named_by_model: tuple[str, ...] = ()
    """The parts that a model chose, such as the benchmark. The value is never one."""
    hints: tuple[TableHint, ...] = ()
    """Those that bear on it."""
    sd: Decimal | None = None
    runs: int | None = None
    """Where the value is a mean over runs: their standard deviation, and how many they were."""


@dataclass(frozen=True, slots=True)
class DeclarationRecord:
    """A metric that the source lists for a benchmark, with or without results."""

    benchmark: BenchmarkRecord
    metric: MetricRecord


@dataclass(frozen=True, slots=True)
class CoverageRecord:
    """How much of a board the document holds, by its own word."""

    benchmark: BenchmarkRecord
    metric: MetricRecord | None = None
    held: int | None = None
    total: int | None = None
    page: int | None = None
    pages: int | None = None


@dataclass(frozen=True, slots=True)
class FindingRecord:
    kind: FindingKind
    text: str
    locator: str
    paper: PaperRecord | None = None
    intervention: str | None = None
    subject: str | None = None
    """What the effect was seen on, as written: a method, or a phrase that is none."""
    scope: str | None = None
    """Where it was measured, as written."""
    metric: str | None = None
    verdict: str | None = None
    """The source's own, in lower case: "helped", "hurt", "no clear effect", "mixed"."""
    before: Decimal | None = None
    after: Decimal | None = None
    before_result: ResultRecord | None = None
    after_result: ResultRecord | None = None
    """Both are also among the extraction's results."""
    quotation: str | None = None
    """The paper's own words that bear it out."""
    basis: Basis | None = None
    """Set only where it is known in another way than the rest of its document."""


@dataclass(frozen=True, slots=True)
class DerivationRecord:
    """A document's word that a method derives from another, or that a paper builds on one."""

    child: MethodRecord | PaperRecord
    parent: MethodRecord
    kind: DerivationKind
    sentence: str
    """The words that say so. For a column they are its heading and its cell."""
    locator: str
    basis: Basis | None = None
    """Set only where it is known in another way than the rest of its document."""


@dataclass(frozen=True, slots=True)
class Neighbour:
    paper: PaperRecord
    similarity: Decimal | None = None


@dataclass(frozen=True, slots=True)
class SetupLine:
    """One list of a paper's set-up as written, such as its baselines."""

    heading: str
    text: str


@dataclass(frozen=True, slots=True)
class PaperProfile:
    """What a document says about one paper, besides its findings."""

    paper: PaperRecord
    topics: tuple[str, ...] = ()
    """A path, from the broadest topic to the narrowest."""
    tasks: tuple[str, ...] = ()
    summary: str | None = None
    problem: str | None = None
    approach: str | None = None
    introduces: tuple[MethodRecord | BenchmarkRecord, ...] = ()
    builds_on: tuple[MethodRecord | BenchmarkRecord, ...] = ()
    builds_on_locator: str | None = None
    datasets: tuple[BenchmarkRecord, ...] = ()
    benchmarks: tuple[BenchmarkRecord, ...] = ()
    metrics: tuple[MetricRecord, ...] = ()
    baselines: tuple[MethodRecord, ...] = ()
    setup_lines: tuple[SetupLine, ...] = ()
    closest: tuple[Neighbour, ...] = ()
    basis: Basis | None = None
    """Set only where it is known in another way than the rest of its document."""
    cites: tuple[PaperRecord, ...] = ()


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    locator: str


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that the user should know about how a document was read."""

    message: str
    locator: str | None = None
    refused: bool = False
    """True where content was left out because it is wrong or cannot be understood."""
    unnamed: Role | None = None
    """Set where it says that nothing names the benchmark, or the metric."""

    def __str__(self) -> str:
        return f"{self.locator}: {self.message}" if self.locator else self.message


@dataclass(frozen=True, slots=True)
class TableAccount:
    """How one table was read, or why it was passed over."""

    locator: str
    caption: str | None
    results: int
    explanation: tuple[str, ...]
    """Short sentences: where methods, benchmarks and metrics were found, and what became of the other columns."""
    number: int = 0
    """Its place among the document's tables, from 1."""
    doubts: tuple[Doubt, ...] = ()


@dataclass(frozen=True, slots=True)
class TableHint:
    """What the user, or a model, says of a whole table or of one of its rows or columns. All count from 1."""

    table: int
    row: int | None = None
    column: int | None = None
    role: Role | None = None
    """What the labels in that row or column are."""
    method: str | None = None
    benchmark: str | None = None
    metric: str | None = None
    split: str | None = None
    unit: str | None = None
    settings: tuple[tuple[str, str], ...] = ()
    """These six hold for the numbers in that row or column. With a role, or with neither, they hold for the table."""
    basis: Basis = Basis.USER


@dataclass(frozen=True, slots=True)
class Hints:
    """What the user says at ingest, for a document that leaves it out."""

    benchmark: str | None = None
    metric: str | None = None
    split: str | None = None
    unit: str | None = None
    direction: Direction | None = None
    settings: tuple[tuple[str, str], ...] = ()
    encoding: str | None = None
    tables: tuple[TableHint, ...] = ()
    """A later one overrules an earlier."""


@dataclass(frozen=True, slots=True)
class Extraction:
    """All that one document says."""

    title: str | None = None
    url: str | None = None
    date: str | None = None
    """ISO 8601: the day on which the document says that it was last updated."""
    written_by_model: bool = False
    results: tuple[ResultRecord, ...] = ()
    findings: tuple[FindingRecord, ...] = ()
    profiles: tuple[PaperProfile, ...] = ()
    methods: tuple[MethodRecord, ...] = ()
    """Those that the document describes, whether or not they have results."""
    declarations: tuple[DeclarationRecord, ...] = ()
    coverage: tuple[CoverageRecord, ...] = ()
    notices: tuple[Notice, ...] = ()
    tables: tuple[TableAccount, ...] = ()
    """One for each table, where the document was read table by table. Its locator is its results' `table`."""
    context: tuple[str, ...] = ()
    """Whatever was taken from the file's name or folders. With the bytes, it makes the source's identity."""
    full_text: tuple[Paragraph, ...] = ()
    """Only for a document that is itself a paper, whose profile then comes first."""
    derivations: tuple[DerivationRecord, ...] = ()
