"""What a run's name says: often nothing, and sometimes the method and the seed."""

import re
from collections import defaultdict
from collections.abc import Sequence

from kg.extract.results_file.words import is_a, parts_of
from kg.names import method_name

_GENERATED = re.compile(r"([a-z]{3,}-[a-z]{3,})-[0-9]{1,5}|[0-9a-f]{32}")
_SEED = re.compile(r"[-_ ,/.(]*(?<![a-z])seed[-_=: ]?([0-9]+)(?![0-9a-z]|\.[0-9])\)?", re.IGNORECASE)
_COUNTER = re.compile(
    r"[-_ /]+(?:run|rep|trial)[-_ ]?[0-9]+$|[-_ ]+20[0-9]{2}-?[01][0-9]-?[0-3][0-9][-_T :0-9]*$", re.I
)
_REPEAT = re.compile(r"[-_ ,/(]+(?:run|rep|repeat|replicate|trial)[-_=:# ]{0,2}([0-9]+)\)?$", re.IGNORECASE)
_ID = re.compile(r"(?=[a-f]*[0-9])[0-9a-f]{5,}|(?=[0-9a-z]{8}$)[a-z]*[0-9]+[a-z]+[0-9a-z]*")
_LONGEST = 1000


def are_generated(names: Sequence[str]) -> bool:
    """Such as `dry-sun-1`. In `bert-base-1` and `bert-base-2` somebody has numbered the runs."""
    distinct = set(names)
    stems = [found[1] or found[0] for name in distinct if (found := _GENERATED.fullmatch(name))]
    is_varied = len(set(stems)) * 2 > len(stems)
    return is_varied and len(stems) * 2 > len(distinct) and not all(method_name(stem).size for stem in stems)


def seed_in(name: str) -> str:
    found = _SEED.search(name[:_LONGEST])
    return found[1] if found else ""


def without_seed(text: str) -> str:
    return _SEED.sub("", text).strip("-_ /") if len(text) < _LONGEST and _SEED.search(text) else text


def repeat_in(name: str) -> tuple[str, tuple[str, str]] | None:
    """The rest of a name, and the seed or the run that it numbers as a setting."""
    if len(name) >= _LONGEST:
        return None
    if (seed := seed_in(name)) and (stem := without_seed(name)):
        return stem, ("seed", seed)
    found = _REPEAT.search(name)
    return (name[: found.start()], ("run", found[1])) if found and found.start() else None


def variants_of(stems: Sequence[str]) -> list[str]:
    """One name for all those that differ only in numbers, ids and words such as `run`."""
    spellings: dict[str, set[str]] = defaultdict(set)
    wordings = [_wording(stem) for stem in stems]
    for wording, stem in zip(wordings, stems, strict=True):
        spellings[wording].add(stem.rstrip("0123456789-_ #"))
    return [min(spellings[each]) if each and len(spellings[each]) == 1 else each for each in wordings]


def _wording(stem: str) -> str:
    pieces = (piece for piece in re.split(r"[-_ /.,=:#()]+", stem[:_LONGEST].casefold()) if not _ID.fullmatch(piece))
    words = (re.sub(r"[0-9]+", "", piece) for piece in pieces)
    return "-".join(word for word in words if word and not is_a("repeat", word))


def stems_of(names: Sequence[str], seeds: Sequence[str]) -> list[str]:
    """Each name without what tells repeats apart. It is empty where nothing else is left."""
    is_generated = are_generated([name for name in names if name])
    pairs = [(name, seed.removesuffix(".0")) for name, seed in zip(names, seeds, strict=True)]
    # The 3 of `llama-3` is no seed just because one run has that seed.
    ends_in_seed = len(set(seeds)) > 1 and all(name.endswith(seed) for name, seed in pairs)
    return [
        "" if is_generated and _GENERATED.fullmatch(name) else _stem(name, seed, ends_in_seed) for name, seed in pairs
    ]


def _stem(name: str, seed: str, ends_in_seed: bool) -> str:
    stem = without_seed(name)
    if stem == name and seed.isdecimal():
        stem = re.sub(rf"[-_ /]s{seed}(?=[-_ /]|$)" + rf"|[-_ /]{seed}$" * ends_in_seed, "", name, count=1)
    stem = _COUNTER.sub("", stem) if len(stem) < _LONGEST else stem
    words = [part.rstrip("0123456789") for part in parts_of(stem)]
    return stem if any(word and not is_a("unnamed run", word) for word in words) else ""
