"""Holding back the garbage collector while records are made by the hundred thousand."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_PER_COLLECTION = 400_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """Records hold no cycles, yet the garbage collector would walk all of them again and again as they pile up."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


@contextmanager
def collector_slowed() -> Iterator[None]:
    """For long work that makes and drops records batch by batch. Cycles are still collected, but seldom."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION, *thresholds[1:])
    try:
        yield
    finally:
        # Of two threads that overlap, the later one has found the slow setting.
        if thresholds[0] != _OBJECTS_PER_COLLECTION:
            gc.set_threshold(*thresholds)
