"""The key of each paper's and effect's text. The list is kept, so that a question need not read every abstract."""

from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from kg.ask.engine import Engine
from kg.ask.similarity.texts import effect_text, paper_text, streamed
from kg.ask.similarity.vectors import Keys, key_of
from kg.store.folder import write_whole

# The number goes up whenever the text of a paper or an effect is put together in another way.
_FILE = "contents-1.npz"


@dataclass(frozen=True)
class TextKeys:
    papers: list[str]
    paper_keys: Keys
    effects: list[str]
    effect_keys: Keys
    owners: list[str]
    """For each effect its paper, or else its source."""
    untitled: int


def _from_graph(engine: Engine) -> TextKeys:
    fullest: dict[str, tuple[bool, int, int]] = {}
    untitled = 0
    for row in streamed(engine, "paper_texts"):
        if text := paper_text(row):
            offered = (*text.fullness, key_of(text.whole))
            fullest[row["paper"]] = max(offered, fullest.get(row["paper"], offered))
        else:
            untitled += 1
    effects = sorted(
        (row["finding"], key_of(effect_text(row)), row["paper"] or row["source"])
        for row in streamed(engine, "effect_texts")
    )
    papers = sorted(fullest)
    return TextKeys(
        papers=papers,
        paper_keys=np.array([fullest[paper][-1] for paper in papers], np.uint64),
        effects=[effect for effect, _, _ in effects],
        effect_keys=np.array([key for _, key, _ in effects], np.uint64),
        owners=[owner for _, _, owner in effects],
        untitled=untitled,
    )


def _load(path: Path, generation: str) -> TextKeys | None:
    try:
        with np.load(path) as saved:
            if saved["generation"] != generation:
                return None
            papers, effects, owners = (
                saved[name].tobytes().decode().split("\n")[:-1] for name in ("papers", "effects", "owners")
            )
            return TextKeys(papers, saved["paper_keys"], effects, saved["effect_keys"], owners, int(saved["untitled"]))
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        return None


def _save(text_keys: TextKeys, path: Path, generation: str) -> None:
    def packed(iris: list[str]) -> np.ndarray:
        return np.frombuffer("\n".join([*iris, ""]).encode(), np.uint8)

    np.savez(
        content := BytesIO(),
        generation=generation,
        papers=packed(text_keys.papers),
        paper_keys=text_keys.paper_keys,
        effects=packed(text_keys.effects),
        effect_keys=text_keys.effect_keys,
        owners=packed(text_keys.owners),
        untitled=text_keys.untitled,
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content.getvalue())


def text_keys_of(engine: Engine, folder: Path, generation: str) -> TextKeys:
    text_keys = _load(folder / _FILE, generation)
    if text_keys is None:
        text_keys = _from_graph(engine)
        with suppress(OSError):  # A read-only store only answers more slowly.
            _save(text_keys, folder / _FILE, generation)
    return text_keys
