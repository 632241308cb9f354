"""All that decides how a document is read. A worker must have the same as the caller."""

import hashlib
import sys
from collections.abc import Mapping
from functools import cache
from importlib.metadata import PackageNotFoundError, entry_points, version
from pathlib import Path

from kg.resources import ONTOLOGY

Fingerprint = Mapping[str, str]

PYTHON = "{}.{}".format(*sys.version_info)
_PACKAGE = Path(__file__).resolve().parents[2]
_READERS = (
    "bibtexparser",
    "defusedxml",
    "ijson",
    "markdown-it-py",
    "openpyxl",
    "pylatexenc",
    "pypdfium2",
    "pyyaml",
    "selectolax",
)


@cache
def _digest(folder: Path, *patterns: str) -> str:
    """Taken once: a process goes on with the code that it has loaded, whatever is installed later."""
    digest = hashlib.sha256()
    for path in sorted(path for pattern in patterns for path in folder.glob(pattern) if path.is_file()):
        digest.update(path.relative_to(folder).as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:12]


def _version(library: str) -> str:
    try:
        return version(library)
    except PackageNotFoundError:
        return "none"


def fingerprint() -> Fingerprint:
    plug_ins = sorted(
        f"{entry.name} {entry.dist.version if entry.dist else ''}" for entry in entry_points(group="kg.extractors")
    )
    return {
        "kg's code": _digest(_PACKAGE, "**/*.py"),
        "kg's registries": _digest(ONTOLOGY, "*.tsv", "*.ttl"),
        "extractor plug-ins": ", ".join(plug_ins) or "none",
        **{library: _version(library) for library in _READERS},
    }


def difference(callers: Fingerprint, workers: Fingerprint) -> str:
    return "; ".join(
        f"{name}: {workers.get(name, 'none')} there, {own} here"
        for name, own in callers.items()
        if workers.get(name) != own
    )
