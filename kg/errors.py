"""One class for each way in which a call can fail. The message is fit to show to the user."""

from collections.abc import Sequence


class KgError(Exception):
    """The base of every error that `kg` raises on purpose."""


class DocumentError(KgError):
    """A document cannot be read at all."""

    def __init__(self, cause: str, locator: str | None = None) -> None:
        super().__init__(f"{locator}: {cause}" if locator else cause)
        self.cause = cause
        self.locator = locator


class UnrecognisedDocumentError(DocumentError):
    """A file is empty, binary, or of no kind that `kg` reads."""

    def __init__(self, cause: str, locator: str | None = None, *, details: str = "") -> None:
        """A folder's files are counted by their causes, so what differs from file to file goes in `details`."""
        super().__init__(f"{cause}: {details}" if details else cause, locator)
        self.kind = cause


class StoreError(KgError):
    """The store cannot be opened or written."""


class StoreNotFoundError(StoreError):
    """There is no store at the path."""


class EndpointError(StoreError):
    """A SPARQL server cannot be reached, refuses, or gives no whole answer."""


class UnknownNameError(KgError):
    """A name matches nothing in the store."""

    def __init__(self, kind: str, name: str, near_matches: Sequence[str] = ()) -> None:
        hint = f" Near matches: {', '.join(near_matches)}." if near_matches else ""
        self.without_hint = f"No {kind} matches '{name}'."
        super().__init__(self.without_hint + hint)
        self.name = name
        self.near_matches = tuple(near_matches)


class AmbiguousNameError(KgError):
    """A name matches several things where one is needed."""

    def __init__(self, name: str, candidates: Sequence[str]) -> None:
        super().__init__(f"'{name}' could be any of: {', '.join(candidates)}. Name one of them.")
        self.name = name
        self.candidates = tuple(candidates)


class InvalidArgumentError(KgError, ValueError):
    """An argument makes no sense, such as a unit that does not exist."""


class QueryError(KgError):
    """A query is malformed, lacks a parameter, or is refused."""


class ExportError(KgError):
    """The graph cannot be written to the file."""


class ShapesError(KgError):
    """The shapes do not load, or hold a constraint that the validator cannot check."""
