"""The documents to learn from, which stay in their own repositories, and the labels on them."""

import pickle
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from os.path import normpath
from pathlib import Path, PurePath

from kg.extract.paper import with_front_matter
from kg.read import formats
from kg.read.document import Document
from kg.read.table import Reading
from kg.records import Role

FIELD = "jd-coderepos/sota", "500ea2a34f37e1799dbcf1466d9ce0fd36f3d3b5"
LABELS = Path(__file__).with_name("labels.txt")
DIFFERENCES = "X"
# Where a label holds two things, the first of these counts.
ROLES = dict(
    zip(
        "MBEVSCPN",
        map(Role, ("method", "benchmark", "metric", "variant", "subset", "condition", "split", "nothing")),
        strict=True,
    )
)


@dataclass(frozen=True)
class Source:
    repository: str
    commit: str
    path: str

    @classmethod
    def in_field(cls, paper: str) -> "Source":
        return cls(*FIELD, f"dataset/{paper}/{PurePath(paper).name}.tex")

    def content(self, mirror: Path) -> bytes:
        folder = mirror / self.repository.replace("/", "+") / "repo"
        command = ["git", f"--git-dir={folder}", "show", f"{self.commit}:{self.path}"]
        return subprocess.run(command, check=True, capture_output=True).stdout

    def beside(self, mirror: Path, name: str) -> bytes | None:
        """A part of a LaTeX paper. The SOTA? papers have none."""
        if self.repository == FIELD[0]:
            return None
        try:
            return replace(self, path=normpath(PurePath(self.path).parent / name)).content(mirror)
        except subprocess.CalledProcessError:
            return None

    def read(self, mirror: Path, cache: Path) -> Reading | None:
        kept = cache / re.sub(r"[^\w.-]", "_", f"{self.repository}_{self.path}")
        if not kept.exists():
            beside = partial(self.beside, mirror)
            name = PurePath(self.path).name
            reading = formats.read(Document(name, self.content(mirror), include=beside, consult=beside))
            cache.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(pickle.dumps(reading and with_front_matter(reading)))
        found: Reading | None = pickle.loads(kept.read_bytes())
        return found


@dataclass
class TableLabels:
    letters: dict[str, str] = field(default_factory=dict)
    """By place: "r0", "c2", "r0c5", or "g" for the group rows. Empty for a table that holds no results."""
    names: dict[str, list[str]] = field(default_factory=dict)
    """The spellings of the benchmark ("b") and the metric ("e"), where the table's own labels lack them."""

    def role(self, *places: str) -> Role | None:
        letters = next((self.letters[place] for place in places if place in self.letters), "")
        return next((role for letter, role in ROLES.items() if letter in letters), None)


@dataclass
class Labelled:
    source: Source
    own: list[str]
    tables: dict[str, TableLabels] = field(default_factory=dict)
    """By the table's place in the file."""


def _spellings(text: str) -> list[str]:
    return [] if text.strip() in ("-", "?", "various") else [each.strip() for each in text.split(";") if each.strip()]


def _table_labels(roles: str, names: list[str]) -> TableLabels:
    labels = TableLabels(names={each[0]: _spellings(each[2:]) for each in names})
    for row, first, last, letters in re.findall(r"(r\d+|g|)(?:c(\d+)(?:-(\d+))?)?=([A-Z]+)", roles):
        columns = [f"c{at}" for at in range(int(first), int(last or first) + 1)] if first else [""]
        labels.letters |= {row + column: letters for column in columns}
    return labels


def labelled() -> Iterator[Labelled]:
    for entry in LABELS.read_text(encoding="utf-8").split("\n= ")[1:]:
        head, *lines = entry.strip().split("\n")
        where, own = head.split(" | own=")
        document = Labelled(Source(*where.split(" ", 2)) if " " in where else Source.in_field(where), _spellings(own))
        for place, roles, *names in (line.split(" | ") for line in lines):
            document.tables[place] = _table_labels(roles, names)
        yield document
