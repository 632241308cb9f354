"""An ingest. A short one is one change. A long one is stored in steps, and goes on where it was interrupted."""

import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from kg.errors import DocumentError, KgError, UnrecognisedDocumentError
from kg.ingest.cluster import Runner, in_process
from kg.ingest.documents import ExtractedDocument, PendingDocument, pending_input, require_content
from kg.ingest.downloads import Downloads
from kg.ingest.inputs import Input, may_include_others
from kg.ingest.journal import Done, Journal
from kg.ingest.llm import GeneratedMaps
from kg.ingest.paper_lists import is_list_of_ids
from kg.ingest.pipeline import earlier_places, editing, hints_for, noted
from kg.ingest.rows import Ingested
from kg.ingest.storing import DescriptionError, store_documents
from kg.progress import Progress
from kg.records import Hints
from kg.store.catalogue import Location
from kg.store.change import Change
from kg.store.folder import Folder

if TYPE_CHECKING:
    from kg.extract.llm.server import ChatServer

SHORTEST_STEP_SECONDS = 10.0
LONGEST_STEP_SECONDS = 120.0
# A commit takes longer as the store grows, so the steps grow with it.
_STEP_PER_COMMIT = 20
_LARGE_SHARE = 0.2
# Among fewer, the user can tell which document ends the process.
_FEWEST_WATCHED = 10
_NEEDS_FETCH = "it is a list of arXiv ids; --fetch gets their papers"

Reading = tuple[Input, PendingDocument, ExtractedDocument | Ingested]


class _Interruption:
    """Puts off a first Ctrl-C until what has been read is stored. A second one is not put off."""

    def __init__(self) -> None:
        self.is_asked = False
        self._is_reading = False

    def _ask(self, *_: object) -> None:
        was_asked, self.is_asked = self.is_asked, True
        if was_asked or self._is_reading:
            raise KeyboardInterrupt

    @contextmanager
    def put_off(self) -> Iterator[None]:
        is_ours = threading.current_thread() is threading.main_thread()
        if not is_ours or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            yield
            return
        signal.signal(signal.SIGINT, self._ask)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def next_of(self, readings: Iterator[Reading]) -> Reading | None:
        """Reading changes nothing, so it can be broken off at once."""
        try:
            self._is_reading = True
            return None if self.is_asked else next(readings, None)
        except KeyboardInterrupt:
            if not self.is_asked:
                raise
            return None
        finally:
            self._is_reading = False


class Ingest:
    """One command's work. `run` may be called again with further documents, and `end` follows the last."""

    def __init__(
        self, folder: Folder, hints: Hints, progress: Progress, server: "ChatServer | None", runner: Runner
    ) -> None:
        self._folder, self._hints, self._server = folder, hints, server
        self._progress, self._runner = progress, runner
        self.journal = Journal(folder, server.model if server else None)
        self.resumed = 0
        """How many documents an interrupted ingest had done."""
        self._downloads = Downloads(self.journal)
        self._interruption = _Interruption()
        self._step_seconds = SHORTEST_STEP_SECONDS
        self._is_long = False
        self._locations: list[str] = []
        self._parts: dict[str, str] = {}
        self._included: dict[str, tuple[str, ...]] = {}
        self._earlier: dict[str, Location] = {}
        self._rows: dict[str, Ingested] = {}
        self._unrecorded: list[Done] = []
        self._total = 0

    def run(self, inputs: Sequence[Input]) -> list[Ingested]:
        self._record()
        self._earlier, self._rows, self._total = earlier_places(self._folder, inputs), {}, len(inputs)
        self._locations += [each.location for each in inputs]
        left = [each for each in inputs if not self._is_done(each)]
        try:
            for ready in self._downloads.rounds(left, self._tell) if left else ():
                self._store_round(ready)
        except KgError as error:
            if self._is_long:
                done = f"Earlier steps have dealt with {len(self._rows):,} of {self._total:,} documents"
                error.args = (f"{error} {done}, though, and the same command goes on from there.",)
            raise
        return [self._rows[each.location] for each in inputs]

    def end(self) -> None:
        self.journal.forget(self._locations)

    def _tell(self, doing: str, ahead: int = 0) -> None:
        self._progress(doing, len(self._rows) + ahead, self._total)

    def _pending(self, source: Input) -> PendingDocument:
        return pending_input(source, hints_for(self._hints, self._earlier.get(source.location)))

    def _is_done(self, source: Input) -> bool:
        if not self.journal.knows(source.location):
            return False
        self._tell(f"Checking {Path(source.shown).name}")
        if not (done := self.journal.done(source, self._pending(source), self._earlier.get(source.location))):
            return False
        self._rows[source.location] = done.row
        self._parts.update(dict.fromkeys(done.parts, done.pending.info.name))
        self.resumed += 1
        self._is_long = True
        return True

    def _record(self) -> None:
        """Where a model was asked and failed, it is asked again."""
        self.journal.record(each for each in self._unrecorded if not (self._server and each.row.problems))
        self._unrecorded = []

    def _store_round(self, inputs: list[Input]) -> None:
        readings = self._readings(inputs)
        while left := {each.location: each for each in inputs if each.location not in self._rows}:
            try:
                with self._interruption.put_off() if self._is_long else ExitStack():
                    self._step(readings, len(left))
                    if len(self._rows) < self._total or self._interruption.is_asked:
                        self._is_long = True
                        self._record()
            except DescriptionError as error:
                if error.location not in left or self._interruption.is_asked:
                    raise
                # The step is lost with it, so its other documents are read again.
                self._rows[error.location] = self._failed(left.pop(error.location), error.cause)
                readings = self._readings(list(left.values()))
            if self._interruption.is_asked:
                raise KeyboardInterrupt

    def _step(self, readings: Iterator[Reading], left: int) -> None:
        """One change, with the documents that are read within the step's time."""
        maps = GeneratedMaps(self._folder, self._server)
        read: list[tuple[Input, PendingDocument, Location | None]] = []
        opened: list[Change] = []

        def documents() -> Iterator[ExtractedDocument | Ingested]:
            mapped, end = self._with_maps(readings, maps), None
            while reading := self._interruption.next_of(mapped):
                source, pending, found = reading
                place = self._earlier.get(source.location) if isinstance(found, Ingested) else found.place
                read.append((source, pending, place))
                # From the first document, since workers take a while to start.
                end = end or time.monotonic() + self._step_seconds
                yield found
                if time.monotonic() >= end:
                    return

        def run_again(pending: Iterable[PendingDocument], total: int) -> Iterator[Callable[[], ExtractedDocument]]:
            """While the workers are reading ahead, they can take no other documents."""
            is_free = len(read) == left and not self._interruption.is_asked
            return (self._runner if is_free else in_process)(pending, total)

        def tell_of_change(doing: str, done: int, total: int) -> None:
            self._tell(doing, len(read)) if total else self._progress(doing, done, total)

        with ExitStack() as stack:

            def open_change() -> Change:
                if not opened:
                    opened.append(stack.enter_context(editing(self._folder, tell_of_change, runner=run_again)))
                return opened[0]

            rows = list(store_documents(documents(), open_change))
            commit_began = time.monotonic()
            if self._interruption.is_asked:
                self._progress("Storing what has been read. The same command goes on from there.", 0, 0)
            if self._needs_compaction(len(read), open_change):
                open_change().compact = True
            if opened:
                maps.share(opened[0])
                self._tell("Writing the graph", len(read))
        wanted = _STEP_PER_COMMIT * (time.monotonic() - commit_began)
        self._step_seconds = min(max(wanted, SHORTEST_STEP_SECONDS), LONGEST_STEP_SECONDS)
        for (source, pending, place), row in zip(read, rows, strict=True):
            self._rows[source.location] = row
            self._unrecorded.append(Done(source, pending, row, place, self._included.get(source.location, ())))

    def _needs_compaction(self, last: int, open_change: Callable[[], Change]) -> bool:
        """Steps that are each too small for it may add up to a large load, after which questions are slow."""
        if len(self._rows) + last < self._total:
            return False
        loaded = sum(each.status in ("added", "replaced") for each in self._rows.values())
        return loaded > 0 and loaded >= _LARGE_SHARE * len(open_change().catalogue.all())

    def _with_maps(self, readings: Iterator[Reading], maps: GeneratedMaps) -> Iterator[Reading]:
        def tell(name: str, ahead: int, what: str) -> None:
            self._tell(f"Asking the model about {name}: {what}", ahead)

        for ahead, (source, pending, found) in enumerate(readings):
            if isinstance(found, ExtractedDocument):
                name, before = Path(source.shown).name, self._earlier.get(source.location)
                found = maps.added_to(found, before, partial(tell, name, ahead), is_named=source.named)
            yield source, pending, found

    def _readings(self, inputs: Sequence[Input]) -> Iterator[Reading]:
        def is_part(source: Input) -> bool:
            return source.location in self._parts and source.location not in self._earlier

        # A runner may work ahead, so it is given the other files only once the main files have named their parts.
        mains, done = sum(1 for _ in takewhile(may_include_others, inputs)), len(self._rows)
        for stage in (inputs[:mains], inputs[mains:]):
            known = {each.location for each in stage if is_part(each)}
            documents = [self._pending(each) for each in stage]
            extracts = self._runner((each for each in documents if each.location not in known), self._total)
            for source, pending in zip(stage, documents, strict=True):
                self._progress(f"Reading {Path(source.shown).name}", done, self._total)
                done += 1
                extract = None if source.location in known else next(extracts)
                if extract is None or is_part(source):
                    cause = f"read as part of {self._parts[source.location]}"
                    # Its main file may change, so the journal is given nothing to record.
                    skipped = Ingested(source.shown, "skipped", notes=(cause,), skipped_for=cause)
                    yield source, self._pending(source), skipped
                else:
                    yield source, pending, self._read(source, pending, extract)

    def _read(
        self, source: Input, pending: PendingDocument, extract: Callable[[], ExtractedDocument]
    ) -> ExtractedDocument | Ingested:
        earlier = self._earlier.get(source.location)
        try:
            with self._watching(source, pending):
                extracted = noted(extract(), self._hints, earlier, self._parts)
            self._included[source.location] = extracted.parts
            if earlier is None:
                require_content(extracted)
        except DocumentError as error:
            if isinstance(error, UnrecognisedDocumentError) and not source.named and earlier is None:
                return Ingested(source.shown, "skipped", notes=(str(error),), skipped_for=error.kind)
            is_list = isinstance(error, UnrecognisedDocumentError) and is_list_of_ids(source, self._hints)
            return self._failed(source, _NEEDS_FETCH if is_list else str(error))
        return extracted

    def _failed(self, source: Input, cause: str) -> Ingested:
        kept = "; what it held before stays in the store" if source.location in self._earlier else ""
        return Ingested(source.shown, "failed", problems=(cause + kept,))

    @contextmanager
    def _watching(self, source: Input, pending: PendingDocument) -> Iterator[None]:
        """A crash in this process cannot be caught. So the next ingest tries that document in another one first."""
        if self._runner is not in_process or self._total < _FEWEST_WATCHED:
            yield
            return
        if self.journal.died_reading(source.location):
            from kg.ingest.trial import require_survival

            require_survival(source, pending.info.hints)
        with self.journal.reading(source.location):
            yield
