"""The text that stands for a paper or an effect."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kg.ask.engine import Engine, Solution, solutions


@dataclass(frozen=True, slots=True)
class EmbeddedText:
    title: str
    part: str
    """`abstract`, `summary`, or `title` where that is all."""
    body: str

    @property
    def whole(self) -> str:
        return f"{self.title}. {self.body}" if self.body else self.title

    @property
    def fullness(self) -> tuple[bool, int]:
        """Of the texts that sources give for one paper, the longest abstract is taken."""
        return self.part == "abstract", len(self.body)


def paper_text(row: Solution) -> EmbeddedText | None:
    """None for a paper that is known only by an id."""
    part = next((part for part in ("abstract", "summary") if row[part]), None)
    if part:
        return EmbeddedText(row["title"], part, row[part])
    return EmbeddedText(row["title"], "title", "") if row["hasTitle"] else None


def texts_of_papers(engine: Engine, papers: Iterable[str]) -> list[tuple[str, EmbeddedText]]:
    rows = engine.select_each("paper_texts", paper=papers)
    return [(row["paper"], text) for row in rows if (text := paper_text(row))]


def effect_text(row: Solution) -> str:
    """What was tried. The names of a benchmark and a model would only blur that."""
    return str(row["intervention"] or row["text"])


def streamed(engine: Engine, query: str) -> Iterator[Solution]:
    """Row by row, because all abstracts at once would fill the memory."""
    return solutions(engine.answer(query, {}))
