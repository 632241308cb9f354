"""A store that was pushed to a server, for reading."""

import os
import time
from collections.abc import Callable
from pathlib import Path

from kg.errors import EndpointError, InvalidArgumentError
from kg.rdf.terms import PREFIXES, digest
from kg.rdf.user import USER
from kg.resolve.corrections import Decision
from kg.resolve.naming import Naming
from kg.store.catalogue import Location
from kg.store.folder import Folder
from kg.store.protocols import GraphState, T
from kg.store.remote import manifest
from kg.store.remote.client import Client, SilenceError
from kg.store.remote.server import Server
from kg.store.remote.server_graph import ServerGraph

_PAUSE = 0.2


class RemoteStore:
    def __init__(self, url: str) -> None:
        self._server = Server(Client(url))
        self.shown = self._server.client.shown
        caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        self.path = caches / "results-kg" / digest(self.shown)
        self._current: tuple[GraphState, Naming] | None = None

    def folder(self) -> Folder:
        raise InvalidArgumentError("An endpoint only answers questions. Change the store, and `kg push` it.")

    def close(self) -> None:
        self._current = None

    def _settled(self) -> manifest.PushState:
        deadline = time.monotonic() + self._server.client.seconds
        while (state := manifest.read_state(self._server)).switching:
            if time.monotonic() > deadline:
                raise EndpointError(f"A push to {self.shown} is under way, or broke off. `kg push` finishes it.")
            time.sleep(_PAUSE)
        if not state.version:
            raise EndpointError(f"No store has been pushed to {self.shown}. `kg push URL` does that.")
        return state

    def current(self) -> tuple[GraphState, Naming]:
        state, current = self._settled(), self._current
        if current is None or current[0].version != state.version:
            self._current = current = ServerGraph(self._server, state), Naming(self.decisions())
        return current

    def consistently(self, question: Callable[[], T]) -> T:
        """A question is many queries. If a push has come between them, it is asked again."""
        deadline = time.monotonic() + self._server.client.seconds

        def has_changed(version: str) -> bool:
            state = manifest.read_state(self._server)
            return bool(state.switching) or state.version != version

        while True:
            version = self._settled().version
            try:
                answer = question()
            except Exception as error:
                if isinstance(error, SilenceError) or not has_changed(version):
                    raise
            else:
                if not has_changed(version):
                    return answer
            if time.monotonic() > deadline:
                raise EndpointError(f"{self.shown} keeps changing during the question. Ask again after the push.")

    def version(self) -> str | None:
        return self._settled().version

    def decisions(self) -> list[Decision]:
        return manifest.decisions(self._server, PREFIXES["source"] + USER)

    def places(self, *, held_too: bool = False) -> list[Location]:
        return [place for is_held, place in manifest.places(self._server) if held_too or not is_held]

    def original(self, source: str, part: str | None) -> tuple[str, str | None] | None:
        """Documents are not pushed."""
        return next(((place.location, None) for held, place in manifest.places(self._server, source) if not held), None)
