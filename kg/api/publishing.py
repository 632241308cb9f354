"""The methods of `Graph` that give tables, references and plots for a paper."""

from collections.abc import Iterable
from pathlib import Path

from kg.api.opened import Opened, StrPath, question
from kg.ask.listing import Listing
from kg.errors import ExportError
from kg.publish.bibtex import bibtex
from kg.publish.latex import latex
from kg.publish.plots import plot


class Publishing(Opened):
    def latex(self, rows: Iterable[object]) -> str:
        """An answer, or some of its rows, as booktabs tables. Results and comparisons are laid out for a paper."""
        listing = rows if isinstance(rows, Listing) else Listing(rows)
        return self._origin.steady(lambda: latex(self._engine(), listing))

    @question
    def bibtex(self, *papers: str, benchmark: str | None = None, method: str | None = None) -> str:
        """Entries for those papers, and for the papers of a benchmark or a method and its results. Else for all."""
        return bibtex(self._engine(), papers, benchmark, method)

    @question
    def plot(
        self,
        kind: str,
        name: str,
        file: StrPath | None = None,
        *,
        format: str | None = None,
        metric: str | None = None,
        group: int | None = None,
        limit: int | None = None,
    ) -> bytes:
        """Draw a benchmark's `leaderboard`, its scores against `size` or `date`, an `effect` or a `lineage`.

        The picture is returned, and written to the file if one is named. The format is svg, pdf or png: by default
        the file's extension, else svg. Where there is nothing to plot, an `ExportError` says why.
        """
        chosen = format or ("svg" if file is None else Path(file).suffix.removeprefix("."))
        picture = plot(self._engine(), kind, name, chosen.lower(), metric, group, limit)
        if file is not None:
            try:
                Path(file).write_bytes(picture)
            except OSError as error:
                raise ExportError(f"{file} cannot be written: {error.strerror or error}.") from error
        return picture
