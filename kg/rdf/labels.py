"""Which of a thing's names is its label. The choice depends on the names alone, not on which came first."""

from collections.abc import Collection, Iterable

from kg.rdf.terms import PREFERRED_LABEL, kg

# In the order in which they are tried.
NAMING_PROPERTIES = (PREFERRED_LABEL, *map(kg, ("spelling", "title", "arxivId", "doi", "externalId", "url")))


def _plainness(spelling: str) -> tuple[object, ...]:
    """Prose beats a repository id: "Qwen2.5-VL-7B" before "qwen2_5_vl_7b" and "Qwen/Qwen2.5-VL-7B"."""
    return (
        not spelling.isascii(),
        "/" in spelling,
        "_" in spelling,
        spelling.islower(),
        spelling.isupper(),
        -sum(map(str.isupper, spelling)),
        -len(spelling),
        spelling.count(" "),
        spelling,
    )


def label_among(names: Collection[tuple[str, str]]) -> str | None:
    """Each name comes with its property."""
    by_preference = (_plainest(name for kind, name in names if kind == naming) for naming in NAMING_PROPERTIES)
    return next(filter(None, by_preference), None)


def _plainest(spellings: Iterable[str]) -> str | None:
    return min(spellings, key=_plainness, default=None)
