"""The methods of `Graph` for an author who chooses baselines, and asks where a number is from."""

from kg.api.opened import Opened, question
from kg.ask.baselines import baselines
from kg.ask.leaderboard import Standing
from kg.ask.listing import Listing, limited
from kg.ask.trace import Trace, trace


class Choosing(Opened):
    @question
    def baselines(
        self,
        benchmark: str,
        metric: str | None = None,
        *,
        max_size: str | int | None = None,
        until: str | None = None,
        limit: int | None = None,
    ) -> Listing[Standing]:
        """The best methods under each protocol, up to a size such as "9B" or a date such as "2025-06"."""
        return limited(baselines(self._engine(), benchmark, metric, max_size, until), limit).of(Standing)

    @question
    def trace(self, result: str) -> Listing[Trace]:
        """One row: the result with that id, its lines in the source, how each fact is known, and its other reports."""
        return trace(self._engine(), result, self._origin.original)
