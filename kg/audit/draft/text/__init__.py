"""The text against the tables: its scores, its gains, and its claims to win."""

from collections.abc import Iterator

from kg.audit.coverage import Coverage
from kg.audit.draft.reading import Draft
from kg.audit.draft.stored_results import StoredResults
from kg.audit.draft.text import false_claims, gains, scores
from kg.audit.draft.text.claims import claims_in
from kg.audit.draft.text.sentences import Text
from kg.audit.draft.text.state_of_the_art import beaten_claims
from kg.audit.flags import Flag

__all__ = ["text_against_tables"]


def text_against_tables(draft: Draft, stored: StoredResults, coverage: Coverage) -> Iterator[Flag]:
    text = Text(draft)
    claims = claims_in(text)
    refuted = list(false_claims.refuted(text, claims, stored, coverage))
    yield from scores.told(scores.mismatches(text, coverage))
    yield from gains.told(gains.wrong_gains(text, coverage))
    yield from false_claims.told(refuted)
    yield from beaten_claims(text, claims, stored, coverage)
