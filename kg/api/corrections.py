"""The methods of `Graph` by which the user has the last word. Each returns the correction that it made."""

from collections.abc import Mapping
from decimal import Decimal

from kg.api.opened import Opened, question
from kg.ask.listing import Listing, limited
from kg.ingest import correcting, decisions
from kg.ingest.outcome import Correction

Number = float | Decimal | str


class Corrections(Opened):
    def merge(self, name: str, into: str, *, kind: str | None = None) -> Listing[Correction]:
        """Two names of a method, benchmark or metric mean one thing, which goes by the second."""
        return correcting.decide(self._writable(), lambda state: decisions.merge(state, name, into, kind))

    def separate(self, name: str, other: str, *, kind: str | None = None) -> Listing[Correction]:
        """Two names mean two things. Where a rule merged them, the first is a spelling just as its source has it."""
        return correcting.decide(self._writable(), lambda state: decisions.separate(state, name, other, kind))

    def declare(
        self,
        metric: str,
        *,
        direction: str | None = None,
        unit: str | None = None,
        minimum: Number | None = None,
        maximum: Number | None = None,
        benchmark: str | None = None,
    ) -> Listing[Correction]:
        """A metric's direction, which overrules the sources; its unit, where they state none; and its range."""
        return correcting.decide(
            self._writable(),
            lambda state: decisions.declare(state, metric, benchmark, direction, unit, (minimum, maximum)),
        )

    def derive(self, method: str, base: str) -> Listing[Correction]:
        """The method derives from the base."""
        return correcting.decide(self._writable(), lambda state: decisions.derive(state, method, base))

    def correct(
        self,
        result: str,
        *,
        value: Number | None = None,
        unit: str | None = None,
        method: str | None = None,
        benchmark: str | None = None,
        metric: str | None = None,
        split: str | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> Listing[Correction]:
        """Correct the result with that id. A setting with an empty value is taken away."""
        fields = {
            "value": value,
            "unit": unit,
            "method": method,
            "benchmark": benchmark,
            "metric": metric,
            "split": split,
        }
        return correcting.decide(
            self._writable(), lambda state: decisions.correct(state, result, fields, settings or {})
        )

    def annotate(self, result: str, text: str) -> Listing[Correction]:
        """Add a note to the result with that id."""
        return correcting.decide(self._writable(), lambda state: decisions.annotate(state, result, text))

    def withdraw(self, result: str, *, reason: str | None = None) -> Listing[Correction]:
        """Take the result with that id out of all answers."""
        return correcting.decide(self._writable(), lambda state: decisions.withdraw(state, result, reason))

    @question
    def corrections(self, *, limit: int | None = None) -> Listing[Correction]:
        """All that the user has set, the oldest first."""
        rows = [correcting.as_row(each) for each in self._origin.decisions()]
        return limited(Listing(rows, [] if rows else ["The store has no corrections."]), limit).of(Correction)

    def undo(self, correction: str | None = None) -> Listing[Correction]:
        """Take back the correction with that id, or the newest."""
        return correcting.undo(self._writable(), correction)
