"""Documents from the network: only what the user names."""

from kg.fetch import arxiv, hub, urls
from kg.fetch.urls import Fetched

__all__ = ["Fetched", "fetch", "is_remote", "location_of"]


def is_remote(text: str) -> bool:
    """Whether the text is meant as a URL, `arxiv:ID` or `hf:OWNER/MODEL[@REVISION]`, well formed or not."""
    return text.lower().startswith(("http://", "https://", arxiv.SCHEME, hub.SCHEME))


def location_of(text: str) -> str:
    """Where the store files what the text names: for `hf:`, the folder. It does not touch the network.

    It never fails, so that even a malformed address can be shown without its credentials.
    """
    if text.lower().startswith(hub.SCHEME):
        return hub.location_of(text)
    paper = arxiv.paper_named(text)
    return urls.location_of(text) if paper is None else arxiv.location_of(paper)


def fetch(text: str) -> list[Fetched]:
    """The documents that the text names, or a DocumentError with the cause."""
    if text.lower().startswith(hub.SCHEME):
        return hub.fetch(text)
    paper = arxiv.paper_named(text)
    return [urls.fetch(text) if paper is None else arxiv.fetch(paper)]
