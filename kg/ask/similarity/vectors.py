"""The vectors that one model has made, each under a key of its text.

The file only grows, by whole records. A reader passes over a torn last record, and the next writer cuts it off.
"""

import fcntl
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg.ask.similarity.encoder import Vectors

Keys = NDArray[np.uint64]

_RECORDS_PER_READ = 2048


def key_of(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest())


def _record_type(width: int) -> np.dtype[np.void]:
    return np.dtype([("key", "<u8"), ("vector", "<f4", (width,))])


class VectorFile:
    """What cannot be written, as in a read-only store, is held in memory for as long as this object lives."""

    def __init__(self, folder: Path, model_key: str) -> None:
        self._folder = folder
        self._model_key = model_key
        self._unsaved: list[NDArray[Any]] = []
        self.write_error: OSError | None = None

    def _chunks(self) -> Iterator[NDArray[Any]]:
        """A few megabytes at a time, so that memory does not grow with the store."""
        yield from self._unsaved
        for path in self._folder.glob(f"{self._model_key}.*.vectors"):
            try:
                record = _record_type(int(path.suffixes[-2][1:]))
                with path.open("rb") as file:
                    while content := file.read(record.itemsize * _RECORDS_PER_READ):
                        yield np.frombuffer(content, record, len(content) // record.itemsize)
                        if len(content) % record.itemsize:
                            break
            except (OSError, ValueError):
                continue  # What cannot be read is computed again.

    def lacks(self, keys: Keys) -> NDArray[np.bool_]:
        held = [chunk["key"].copy() for chunk in self._chunks()]
        return ~np.isin(keys, np.concatenate([np.empty(0, np.uint64), *held]))

    def get(self, key: int) -> Vectors | None:
        found = (chunk["vector"][chunk["key"] == np.uint64(key)] for chunk in self._chunks())
        return next((vectors[0] for vectors in found if len(vectors)), None)

    def similarities(self, keys: Keys, vector: Vectors) -> Vectors:
        """The cosine of the vector with that of each key; NaN where there is none."""
        parts = [(chunk["key"].copy(), chunk["vector"] @ vector) for chunk in self._chunks()]
        held = np.concatenate([np.zeros(1, np.uint64), *(part for part, _ in parts)])
        scores = np.concatenate([np.full(1, np.nan, np.float32), *(part for _, part in parts)])
        order = np.argsort(held)
        places = order[np.searchsorted(held[order], keys, side="right") - 1]
        return np.where(held[places] == keys, scores[places], np.float32(np.nan))

    def add(self, keys: list[int], vectors: Vectors) -> None:
        width = vectors.shape[1]
        records = np.empty(len(keys), _record_type(width))
        records["key"], records["vector"] = np.array(keys, np.uint64), vectors
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with (self._folder / f"{self._model_key}.{width}.vectors").open("ab") as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                size = os.fstat(file.fileno()).st_size
                file.truncate(size - size % records.itemsize)
                file.write(records.tobytes())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            self.write_error = error
            self._unsaved.append(records)
