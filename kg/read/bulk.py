"""Making records by the hundred thousand, where Python's bookkeeping costs more than the reading."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import field, fields, make_dataclass
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Record = TypeVar("Record")

_OBJECTS_PER_COLLECTION = 400_000


def maker_of(record_class: Callable[Arguments, Record]) -> Callable[Arguments, Record]:
    """A constructor for a frozen dataclass with slots that is four times as fast as its own.

    Its own sets each field through `object.__setattr__`. This one fills a twin that is not frozen, and turns it into
    the real class.
    """
    frozen: Any = record_class

    def freeze(twin: Any) -> None:
        twin.__class__ = frozen

    own = [(each.name, each.type, field(default=each.default)) for each in fields(frozen)]
    return make_dataclass(frozen.__name__, own, namespace={"__post_init__": freeze}, slots=True, repr=False, eq=False)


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
