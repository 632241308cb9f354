"""The methods of `Graph` that read documents in and take them out."""

import os
from collections.abc import Iterable, Mapping

from kg.api.opened import Opened, StrPath
from kg.ask.listing import Listing
from kg.ingest.cluster.request import checked_cluster
from kg.ingest.hints import checked_hints
from kg.ingest.inputs import Pasted
from kg.ingest.outcome import Ingested, Progress, Removed, TablePreview, no_progress
from kg.ingest.pipeline import ingest, rebuild
from kg.ingest.preview import preview
from kg.ingest.removal import remove

Ingestible = StrPath | Pasted


def _paths(given: Iterable[StrPath | Iterable[StrPath]]) -> list[str]:
    groups = ([each] if isinstance(each, str | os.PathLike) else each for each in given)
    return [os.fspath(path) for group in groups for path in group]


def _inputs(given: Iterable[Ingestible | Iterable[Ingestible]]) -> list[str | Pasted]:
    groups = ([each] if isinstance(each, str | os.PathLike | Pasted) else each for each in given)
    return [each if isinstance(each, Pasted) else os.fspath(each) for group in groups for each in group]


class Changes(Opened):
    def ingest(
        self,
        *paths: Ingestible | Iterable[Ingestible],
        benchmark: str | None = None,
        metric: str | None = None,
        split: str | None = None,
        unit: str | None = None,
        direction: str | None = None,
        settings: Mapping[str, object] | None = None,
        model: str | None = None,
        model_url: str | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Progress = no_progress,
    ) -> Listing[Ingested]:
        """Read files, folders, URLs, `arxiv:ID`, `hf:OWNER/MODEL` and pasted text, in one change.

        The keywords supply what a document leaves out. One that cannot be read is a row with its cause.
        With `model` and `model_url`, each paper's text is sent to that OpenAI-compatible server, which maps it.
        `jobs` reads in that many processes, and `scheduler` on the Dask cluster at that address. The graph is the same.
        """
        hints = checked_hints(benchmark, metric, split, unit, direction, settings)
        cluster, server = checked_cluster(jobs, scheduler), None
        if model is not None or model_url is not None:
            from kg.model.server import ChatServer  # A question needs no HTTP client.

            server = ChatServer(model, model_url)
        return Listing(ingest(self._writable(), _inputs(paths), hints, progress, server, cluster)).of(Ingested)

    def preview(
        self,
        *paths: Ingestible | Iterable[Ingestible],
        benchmark: str | None = None,
        metric: str | None = None,
        split: str | None = None,
        unit: str | None = None,
        direction: str | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> Listing[TablePreview]:
        """How `ingest` would read each file, and each table in it. Nothing is stored."""
        hints = checked_hints(benchmark, metric, split, unit, direction, settings)
        return Listing(preview(self._folder, _inputs(paths), hints)).of(TablePreview)

    def rebuild(
        self, *, jobs: int | None = None, scheduler: str | None = None, progress: Progress = no_progress
    ) -> Listing[Ingested]:
        """Make the graph again from the store's copies of the documents, with today's extractors and registries."""
        return Listing(rebuild(self._writable(), progress, checked_cluster(jobs, scheduler))).of(Ingested)

    def remove(self, *sources: StrPath | Iterable[StrPath]) -> Listing[Removed]:
        """Take back all that only these sources said. Each is a path, a folder, a file's name or an id."""
        return Listing(remove(self._writable(), _paths(sources))).of(Removed)
