"""What a table's short label stands for, by its own document."""

from kg.extract.paper.cast import Cast
from kg.extract.tables.labels import is_benchmark, is_metric, read_label
from kg.extract.tables.words import listed
from kg.names import metric_name
from kg.names.usage import known_role, usage_key
from kg.records import Role


def is_known_data(name: str) -> bool:
    return is_benchmark(name) or known_role(usage_key(name)) is Role.BENCHMARK


def in_full(name: str, role: Role, cast: Cast) -> str:
    """What the document's own abbreviation stands for, if only that is known: "C: CIDEr", "Cham.", or its initials."""
    is_known = is_known_data(name) if role is Role.BENCHMARK else is_metric(name) and not read_label(name).is_doubtful
    if is_known or role not in (Role.BENCHMARK, Role.METRIC):
        return name
    fulls = {cast.abbreviations.get(name, "")}
    if name.endswith(".") and len(name) > 3:
        fulls = {each.text for each in cast.mentions if each.role is role and each.text.startswith(name[:-1])}
    elif fulls == {""} and role is Role.BENCHMARK:
        fulls = set(cast.by_initials.get(name.replace("-", ""), ()))
    full = fulls.pop() if len(fulls) == 1 else ""
    return full if full and (is_known_data(full) if role is Role.BENCHMARK else is_metric(full)) else name


def with_stem(name: str, cast: Cast) -> str:
    """ "P@1" and "@1" are "pass@1" in a document that has "pass@", and says nothing of precision."""
    initial, at, cut_off = name.partition("@")
    if not at or len(initial) > 1:
        return name
    stems = {stem for stem in cast.stems_of_cut_offs if stem.startswith(initial.lower())}
    full = f"{stems.pop()}@{cut_off}" if len(stems) == 1 else name
    usual = (metric_name(name).name.preferred or "").partition("@")[0].lower()
    is_usual_meant = usual and (usual in full.lower() or usual in cast.prose.lower())
    return full if is_metric(full) and not is_usual_meant else name


def spelt_out(initial: str) -> str:
    """Among metrics, "P" is precision."""
    meanings = dict(pair.split("=") for pair in listed("initials of metrics"))
    return meanings.get(initial.casefold().rstrip("."), initial)
