"""One model's vectors for the texts in a store. Those that are missing are computed when they are needed."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np

from kg.ask.engine import Engine
from kg.ask.similarity.encoder import Encoder, Vectors
from kg.ask.similarity.text_keys import TextKeys
from kg.ask.similarity.texts import effect_text, texts_of_papers
from kg.ask.similarity.vectors import Keys, VectorFile, key_of
from kg.errors import StoreError
from kg.progress import Progress
from kg.store.folder import lock

# An interruption loses no more than these.
_TEXTS_PER_WRITE = 32
_Reader = Callable[[list[str]], Iterable[str]]


class Embeddings:
    def __init__(self, engine: Engine, text_keys: TextKeys, encoder: Encoder, folder: Path, progress: Progress) -> None:
        self.engine = engine
        self.text_keys = text_keys
        self.encoder = encoder
        self._folder = folder
        self._progress = progress
        self._vectors = VectorFile(folder, encoder.key)

    @property
    def notes(self) -> list[str]:
        error = self._vectors.write_error
        cause = error and (error.strerror or error)
        return [f"Vectors cannot be kept in {self._folder} ({cause}), so each question computes them."] if error else []

    def vector_of(self, text: str) -> Vectors:
        kept = self._vectors.get(key_of(text))
        return self.encoder.encode(text) if kept is None else kept

    def paper_similarities(self, vector: Vectors) -> Vectors:
        def read(papers: list[str]) -> Iterable[str]:
            return (text.whole for _, text in texts_of_papers(self.engine, papers))

        return self._similarities(vector, "papers", self.text_keys.papers, self.text_keys.paper_keys, read)

    def effect_similarities(self, vector: Vectors) -> Vectors:
        def read(effects: list[str]) -> Iterable[str]:
            return map(effect_text, self.engine.select("effect_texts", finding=effects))

        return self._similarities(vector, "effects", self.text_keys.effects, self.text_keys.effect_keys, read)

    def _similarities(self, vector: Vectors, what: str, iris: list[str], keys: Keys, read: _Reader) -> Vectors:
        found = self._vectors.similarities(keys, vector)
        if np.isnan(found).any():
            with self._alone():
                lacking = np.flatnonzero(self._vectors.lacks(keys))
                self._compute(what, {int(keys[place]): iris[place] for place in lacking}, read)
            found = self._vectors.similarities(keys, vector)
        if np.isnan(found).any():
            raise StoreError(f"The vectors in {self._folder} are damaged. Delete that folder: it is made again.")
        return found

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """A second process waits for the first one's vectors, and does not compute them again."""
        with ExitStack() as held:
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                file = held.enter_context((self._folder / f"{self.encoder.key}.lock").open("a"))
                lock(file, lambda: self._progress("Waiting for another process that is computing the vectors", 0, 0))
            yield

    def _compute(self, what: str, wanted: dict[int, str], read: _Reader) -> None:
        keys = list(wanted)
        for start in range(0, len(keys), _TEXTS_PER_WRITE):
            self._progress(f"Computing the vectors of {what}, once", start, len(keys))
            batch = keys[start : start + _TEXTS_PER_WRITE]
            texts = {key_of(text): text for text in read([wanted[key] for key in batch])}
            if batch := [key for key in batch if key in texts]:
                self._vectors.add(batch, np.array([self.encoder.encode(texts[key]) for key in batch]))
