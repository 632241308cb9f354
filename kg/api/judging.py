"""What looks wrong: in the store, or in a draft."""

import os
from collections.abc import Mapping

from kg.api.opened import Opened, StrPath, question
from kg.ask.listing import Listing, limited
from kg.errors import StoreNotFoundError
from kg.ingest.hints import checked_hints
from kg.ingest.inputs import Pasted
from kg.judge.flags import Flag


class Judging(Opened):
    @question
    def audit(self, *, limit: int | None = None) -> Listing[Flag]:
        """Averages that their parts do not give, sources that disagree, mixed scales and disputed directions."""
        from kg.judge.audit import audit  # It brings in the extractors, which other questions do not need.

        return limited(audit(self._engine()), limit).of(Flag)

    @question
    def check(
        self,
        draft: StrPath | Pasted,
        *,
        benchmark: str | None = None,
        metric: str | None = None,
        split: str | None = None,
        unit: str | None = None,
        direction: str | None = None,
        settings: Mapping[str, object] | None = None,
        limit: int | None = None,
    ) -> Listing[Flag]:
        """What looks wrong in a draft's tables. Nothing is stored, and with no store the draft is checked in itself.

        The keywords are those of `ingest`. A draft that cannot be read, or has no table, raises `DocumentError`.
        """
        from kg.judge.draft import check

        hints = checked_hints(benchmark, metric, split, unit, direction, settings)
        try:
            engine, places = self._engine(), self._origin.places()
        except StoreNotFoundError:
            engine, places = None, []
        given = draft if isinstance(draft, Pasted) else os.fspath(draft)
        return limited(check([given], hints, engine, places), limit).of(Flag)
