"""The `status.json` that VLMEvalKit writes beside a run's scores: its model, command line, commit and judges."""

from dataclasses import dataclass, field

from kg.errors import DocumentError
from kg.extract.fields import Fields, Settings, mapping, name, sequence, settings_of
from kg.extract.harnesses.arguments import parse_arguments, settings_from
from kg.read.data import load_json
from kg.read.document import Document
from kg.records import Notice

HARNESS = "VLMEvalKit"

_COMPANION = "status.json"


@dataclass(frozen=True, slots=True)
class RunStatus:
    """Empty where no status tells about the file."""

    model: str = ""
    settings: Settings = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()


def run_status(document: Document, stem: str) -> RunStatus:
    """For the score file whose name starts with `stem`."""
    try:
        status = mapping(load_json(document.decode(document.consult(_COMPANION) or b"{}", _COMPANION) or ""))
    except DocumentError as error:
        return RunStatus(notices=(Notice(f"{_COMPANION} is not used: {error}"),))
    model = name(status.get("model_name"))
    datasets = [each for each in mapping(status, "datasets") if f"{stem}_".startswith(f"{model}_{each}_")]
    if not model or not datasets:
        return RunStatus()
    dataset = max(datasets, key=len)
    arguments = dict(_options(sequence(status.get("argv"))))
    judge = name(mapping(status, "datasets", dataset).get("judge_model"))
    judge_options = settings_from(HARNESS, parse_arguments(arguments.pop("judge-args", None)))
    data_options = mapping(parse_arguments(arguments.pop("data-config", None)), dataset)
    stated = {
        "harness_version": name(status.get("commit")).removeprefix("unknown"),
        "judge": judge,
        "judge_options": judge and judge_options,
        "data_options": settings_from(HARNESS, data_options, of_task=True),
    }
    return RunStatus(model, settings_from(HARNESS, arguments) | settings_of(stated))


def _options(argv: list[object]) -> Fields:
    values: dict[str, list[str]] = {}
    current: list[str] = []
    for word in map(str, argv):
        if word.startswith("--"):
            key, _, value = word[2:].partition("=")
            current = values[key] = [value] if value else []
        else:
            current.append(word)
    return {key: " ".join(words) if words else True for key, words in values.items()}
