"""What all methods of `Graph` share: the store or the server that they read."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from kg.api.local import Local
from kg.ask.engine import Engine
from kg.errors import InvalidArgumentError
from kg.store.folder import Folder

if TYPE_CHECKING:
    from kg.api.shared import Shared

StrPath = str | os.PathLike[str]
Method = TypeVar("Method", bound=Callable[..., Any])


def origin_of(store: StrPath | None, endpoint: str | None) -> Local | Shared:
    if endpoint is None:
        return Local(Folder(Path(store or os.environ.get("KG_STORE") or ".kg").expanduser().absolute()))
    if store is not None:
        raise InvalidArgumentError("Give a store or an endpoint, not both.")
    from kg.api.shared import Shared  # A local question needs no HTTP client.

    return Shared(endpoint)


def question(method: Method) -> Method:
    """For a method of `Graph` that reads: it gets its whole answer from one state of the graph."""

    @wraps(method)
    def steadily(self: Opened, /, *arguments: Any, **keywords: Any) -> Any:
        return self._origin.steady(lambda: method(self, *arguments, **keywords))

    return cast(Method, steadily)


class Opened:
    def __init__(self, store: StrPath | None = None, *, endpoint: str | None = None) -> None:
        self._origin = origin_of(store, endpoint)

    @property
    def path(self) -> Path:
        return self._origin.folder.path

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        if isinstance(self._origin, Local):
            return f"kg.open({str(self.path)!r})"
        return f"kg.open(endpoint={self._origin.shown!r})"

    def close(self) -> None:
        """Let go of the store's files. A later call opens them again."""
        self._origin.close()

    @property
    def _folder(self) -> Folder:
        if not isinstance(self._origin, Local):
            raise InvalidArgumentError("An endpoint only answers questions. Change the store, and `kg push` it.")
        return self._origin.folder

    def _writable(self) -> Folder:
        """Without a snapshot held, a write can delete the generation that it replaces."""
        self.close()
        return self._folder

    def _engine(self) -> Engine:
        return self._origin.engine()
