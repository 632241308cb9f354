"""What the settings of two results say about whether they are one measurement."""

from kg.ask.results import Result
from kg.audit.word_lists import listed
from kg.names import setting, states_size
from kg.names.sizes import parameter_count

# So that 9B is of like size with 7B, and 13B is not.
LIKE_SIZE = 1.35


def value_key(key: str, value: str) -> str:
    named = setting(key, value)
    return named.value.key if named else value


def part_of(result: Result) -> frozenset[tuple[str, str]]:
    """The part of the benchmark. A number for one language is none for the whole, though only it records a language."""
    return frozenset(
        (key, value_key(key, value))
        for key, value in result.protocol.items()
        if key in listed("part setting") and value != "none"
    )


def sized_name(result: Result) -> str:
    """One table has the size in the name, and another in a column of its own."""
    size = result.settings.get("size") or result.settings.get("parameters")
    return f"{result.method} {size}" if size and not states_size(result.method) else result.method


def _are_alike(size: float, other: float) -> bool:
    return max(size, other) <= min(size, other) * LIKE_SIZE


def size_of(result: Result) -> int | None:
    """A size in the name yields to a stated one. A bare number, in millions or billions, can only confirm it."""
    stated = result.settings.get("parameters", "")
    if not stated or parameter_count(stated):
        return parameter_count(stated) or result.parameters
    counts = filter(None, (parameter_count(stated + multiple) for multiple in "MB"))
    return result.parameters if any(_are_alike(result.parameters or 0, count) for count in counts) else None


def are_other_models(a: Result, b: Result) -> bool:
    """One name, but another size, backbone, training set or seed."""
    if (own := size_of(a)) and (other := size_of(b)) and not _are_alike(own, other):
        return True
    shared = (a.settings.keys() & b.settings.keys()) - a.protocol.keys() - listed("bookkeeping setting")
    return any(value_key(key, a.settings[key]) != value_key(key, b.settings[key]) for key in shared)
