"""What each source calls each paper, so that one paper in two files is one node whichever came first."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator

from kg.records import PaperRecord
from kg.resolve.papers import identify, keys_of, paper_key

_NEIGHBOURS = """
SELECT DISTINCT other.mention, other.key FROM papers AS own JOIN papers AS other ON other.mention = own.mention
WHERE own.key = ?
"""


class PaperIndex:
    """A mention is the key that a source alone would give a paper. `known_as` is the key that its triples use."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._changed: set[str] = set()

    def _identities(self, keys: Iterable[str]) -> Iterator[dict[str, str]]:
        """For each set of mentions that the keys join, the paper that each mention is."""
        visited: set[str] = set()
        for start in keys:
            mentions: dict[str, set[str]] = defaultdict(set)
            waiting = [start]
            for key in waiting:
                if key not in visited:
                    visited.add(key)
                    for mention, other in self._connection.execute(_NEIGHBOURS, (key,)):
                        mentions[mention].add(other)
                        waiting.append(other)
            if mentions:
                yield identify(mentions)

    def record(self, source: str, papers: Iterable[PaperRecord]) -> dict[str, str]:
        """Replace the source's mentions, and return those that are known by another key."""
        run, run_many = self._connection.execute, self._connection.executemany
        old = set(run("SELECT mention, key FROM papers WHERE source = ?", (source,)))
        new = {(paper_key(paper), key) for paper in set(papers) for key in keys_of(paper)}
        run("DELETE FROM papers WHERE source = ?", (source,))
        run_many("INSERT INTO papers VALUES (?1, ?2, ?3, ?2)", ((source, *row) for row in new))
        own = {mention for mention, _ in new}
        better = {}
        for identities in self._identities(key for _, key in new):
            better.update({mention: key for mention, key in identities.items() if key != mention and mention in own})
        run_many(
            "UPDATE papers SET known_as = ?3 WHERE source = ?1 AND mention = ?2",
            ((source, *row) for row in better.items()),
        )
        self._changed.update(key for _, key in old ^ new)
        return better

    def outdated_sources(self) -> list[str]:
        """Those whose triples use a key for a paper that, after this change, has another."""
        changed, self._changed = self._changed, set()
        query = "SELECT DISTINCT source FROM papers WHERE mention = ? AND known_as != ?"
        pairs = (pair for identities in self._identities(changed) for pair in identities.items())
        return sorted({source for pair in pairs for (source,) in self._connection.execute(query, pair)})
