"""The method of `Graph` that publishes the store to a SPARQL server."""

import secrets
import sqlite3
from dataclasses import dataclass

from kg.api.opened import Opened
from kg.ask.listing import Listing, Row
from kg.ingest.outcome import Progress, no_progress
from kg.store.catalogue import read_catalogue, write_catalogue
from kg.store.folder import Folder
from kg.store.generations import CURRENT, open_current, reading


@dataclass(frozen=True, slots=True)
class Pushed(Row):
    """How many sources the push added to the server, replaced there, removed, and left as they were."""

    endpoint: str
    added: int
    replaced: int
    removed: int
    unchanged: int


def _identity(folder: Folder) -> str:
    try:
        with write_catalogue(folder) as catalogue:
            identity = catalogue.identity()
            catalogue.commit()
    except sqlite3.Error:  # A read-only store that has none yet counts as a stranger.
        return secrets.token_hex(8)
    return identity


class Sharing(Opened):
    def push(
        self, url: str, *, update_url: str | None = None, replace: bool = False, progress: Progress = no_progress
    ) -> Listing[Pushed]:
        """Make the SPARQL 1.1 server at that URL hold this graph. Only the sources that differ are sent.

        `replace` allows it to remove sources that another store has pushed there.
        """
        from kg.remote.client import Client
        from kg.remote.parcels import parcels
        from kg.remote.push import push
        from kg.remote.server import Server

        folder, server = self._folder, Server(Client(url, update_url))
        while True:
            snapshot = open_current(folder)
            with read_catalogue(folder) as catalogue:
                local = parcels(catalogue)
                if catalogue.state(CURRENT) == snapshot.name:
                    break
        with reading(folder):
            sent = push(server, snapshot.graph, local, _identity(folder), progress, replace=replace)
        added, replaced = len(sent.added), len(sent.changed)
        row = Pushed(server.client.shown, added, replaced, len(sent.removed), len(local) - added - replaced)
        return Listing([row]).of(Pushed)
