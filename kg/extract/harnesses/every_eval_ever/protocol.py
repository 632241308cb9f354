"""The settings of a result."""

from kg.errors import DocumentError
from kg.extract.harnesses.fields import Fields, Settings, mapping, name, number, sequence, settings_of
from kg.extract.harnesses.vocabulary import without_bookkeeping
from kg.names import setting, setting_key
from kg.read.data import load_json

_NESTED = ("generation_args", "additional_details", "agentic_eval_config", "eval_plan", "eval_limits", "sandbox")


def _unquoted(value: object) -> object:
    """From 0.2.1 every detail is a string, so lists and words come as JSON inside one."""
    if isinstance(value, str) and value.startswith(('"', '["', "[]")):
        try:
            return load_json(value)
        except DocumentError:
            return value
    return value


def _flat(values: Fields) -> Settings:
    return without_bookkeeping({key: _unquoted(value) for key, value in values.items() if key not in _NESTED})


def _of_model(model: Fields) -> Settings:
    """Only registered settings, since the rest of a model's details describe it."""
    details = mapping(model, "additional_details")
    billions = number(details.get("params_billions"))
    size = {"parameters": f"{billions}B"} if billions and billions > 0 else {}
    return size | {key: text for key, text in _flat(details).items() if setting_key(key)}


def _is_export(record: Fields) -> bool:
    """kg's own records hold exactly the settings that it had, and may come from a collection."""
    source = mapping(record, "source_metadata")
    return "source_id" in mapping(source, "additional_details") and source.get("source_organization_name") == "unknown"


def _leaderboard(record: Fields) -> str | None:
    """A third party's board is one protocol, though each of its models is in a record of its own."""
    source = mapping(record, "source_metadata")
    is_board = source.get("source_type") == "documentation" and source.get("evaluator_relationship") == "third_party"
    return name(source.get("source_name")) if is_board else None


def settings_for(record: Fields, entry: Fields) -> Settings:
    generation, library = mapping(entry, "generation_config"), mapping(record, "eval_library")
    if _is_export(record):
        details = mapping(generation, "additional_details")
        return {name(key): name(text) for key, text in details.items() if name(key) and name(text)}
    arguments = mapping(generation, "generation_args")
    tools = sequence(mapping(arguments, "agentic_eval_config").get("available_tools"))
    judges = sequence(mapping(entry, "metric_config", "llm_scoring").get("judges"))
    values = {
        "leaderboard": _leaderboard(record),
        "harness": library.get("name"),
        "harness_version": library.get("version"),
        "tools": sorted(name(mapping(tool).get("name")) for tool in tools),
        "solver": mapping(arguments, "eval_plan").get("steps"),
        "judge": [mapping(judge, "model_info").get("id") for judge in judges],
    }
    settings = _of_model(mapping(record, "model_info")) | settings_of(values)
    for block in (generation, arguments, mapping(arguments, "eval_limits"), mapping(generation, "additional_details")):
        settings |= _flat(block)
    return {key: text for key, text in settings.items() if setting(key, text)}
