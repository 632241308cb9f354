"""The configuration that OpenCompass dumps as `configs/TIME_PID.py`, and what the store keeps of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from kg.errors import DocumentError
from kg.extract.fields import Fields, mapping, name, sequence
from kg.extract.harnesses.argument_roles import plain_key
from kg.extract.harnesses.secrets import is_secret, masked, without_secrets
from kg.read.document import Document
from kg.read.python_data import assigned_values
from kg.read.text import decode
from kg.records import Notice

_FOLDER = "../configs"
_TIME = r"(\d{8}_\d{6})"
_DUMP = re.compile(rf"{_TIME}(?:_\d+)?\.py")
_SUMMARY = re.compile(rf"summary_{_TIME}.*")
_OF_MODELS = re.compile(r"\w*models?|judge_cfg")


def is_dump(path: str) -> bool:
    folder, _, file = path.rpartition("/")
    return folder == _FOLDER and bool(_DUMP.fullmatch(file))


def excerpt(content: bytes) -> bytes:
    """All that the store keeps of a dump, which holds the user's keys. It reads as the dump does."""
    try:
        decoded = decode(content, None)
        values = assigned_values(decoded.text if decoded else "")
    except DocumentError as error:
        return f"fault = {str(error)!a}\n".encode()
    kept = {
        "models": values.get("models"),
        "datasets": values.get("datasets"),
        "judge_models": values.get("judge_models") or mapping(values, "eval", "partitioner").get("judge_models"),
        "summarizer": {"summary_groups": mapping(values, "summarizer").get("summary_groups")},
    }
    return "".join(f"{key} = {_public(key, value, False)!a}\n" for key, value in kept.items()).encode()


def _public(key: str, value: object, of_model: bool) -> object:
    of_model = of_model or bool(_OF_MODELS.fullmatch(key))
    if isinstance(value, dict):
        of_model = of_model or ".models." in name(value.get("type"))
        scopes = ("any", "model", "OpenCompass") if of_model else ("any",)
        return {
            without_secrets(inner): _public(plain_key(inner), each, of_model)
            for inner, each in value.items()
            if not is_secret(plain_key(inner), each, scopes)
        }
    if isinstance(value, list):
        return [_public(key, each, of_model) for each in value]
    return masked(key, without_secrets(value)) if isinstance(value, str) else value


@dataclass
class Dump:
    values: Fields

    @cached_property
    def models(self) -> dict[str, Fields]:
        """By the heading of their column. Several may share one, each for data sets of its own."""
        found: dict[str, list[Fields]] = {}
        for model in _mappings(self.values.get("models")):
            found.setdefault(_heading(model), []).append(model)
        return {heading: own[0] for heading, own in found.items() if all(each == own[0] for each in own)}

    @cached_property
    def datasets(self) -> dict[str, Fields]:
        return {_label(each): each for each in _mappings(self.values.get("datasets"))}

    @cached_property
    def groups(self) -> dict[str, Fields]:
        listed = mapping(self.values, "summarizer").get("summary_groups")
        return {name(each.get("name")): each for each in _mappings(listed)}

    @property
    def judges(self) -> list[Fields]:
        return list(_mappings(self.values.get("judge_models")))

    def parts(self, label: str) -> list[str]:
        """The data set itself, or the groups and data sets under a group. Nothing if one of them is missing."""
        waiting, found = [label], {}
        while waiting:
            if (current := waiting.pop()) not in found:
                found[current] = True
                members = [] if current in self.datasets else sequence(self.groups.get(current, {}).get("subsets"))
                if not members and current not in self.datasets:
                    return []
                waiting += (name((sequence(each) or [each])[0]) for each in members)
        return sorted(found)


def _mappings(value: object) -> Iterator[Fields]:
    return (each for each in sequence(value) if isinstance(each, dict))


def _heading(model: Fields) -> str:
    path = "_".join(name(model.get("path")).rstrip("/").split("/")[-2:])
    return name(model.get("summarizer_abbr")) or name(model.get("abbr")) or f"{name(model.get('type'))}_{path}"


def _label(dataset: Fields) -> str:
    made_up = "_".join(filter(None, (name(dataset.get("path")), name(dataset.get("name")))))
    return name(dataset.get("abbr")) or made_up.replace("/", "_")


def dumps_for(document: Document) -> tuple[list[Dump], list[Notice]]:
    """The summary's own, and then the earlier ones in its folder, whose answers `--reuse` takes over.

    None unless its own is there and all can be read.
    """
    summary = _SUMMARY.fullmatch(document.name)
    times = {file: found[1] for file in document.listing(_FOLDER) if (found := _DUMP.fullmatch(file))}
    if summary and summary[1] in times.values():
        files = [file for file in times if times[file] <= summary[1]]
    else:
        # A summary that was renamed can only be told by its place.
        is_alone = not summary and len(times) == 1 and document.folders[-1:] == ("summary",)
        files = list(times) if is_alone else []
    dumps, notices = [], []
    for path in (f"{_FOLDER}/{file}" for file in sorted(files, reverse=True)):
        try:
            values = assigned_values((document.consult(path) or b"").decode(errors="replace"))
        except DocumentError as error:
            values = {"fault": str(error)}
        if not (values.get("models") and values.get("datasets")):
            cause = name(values.get("fault")) or "it lists no models or no data sets"
            notices.append(Notice(f"{path} is not used: {cause}"))
        dumps.append(Dump(values))
    return [] if notices else dumps, notices
