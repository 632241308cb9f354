"""The settings of a run of Inspect."""

from kg.extract.fields import Fields, Settings, count, digest, mapping, name, sequence, settings_of, spelled
from kg.extract.harnesses.arguments import cleaned, counts_items, joined, settings_from

_HARNESS = "Inspect"
# Each score names its reducer.
_READ_APART = ("epochs", "epochs_reducer", "sample_shuffle", "sample_id", "limit")


def settings_of_log(log: Fields, run: str) -> Settings:
    """`run` tells this run from all others."""
    evaluation = mapping(log, "eval")
    config, roles = mapping(evaluation, "config"), mapping(evaluation, "model_roles")
    steps = [_step(solver, given) for solver, given in _solvers(log)]
    values = {
        "harness": _HARNESS,
        "harness_version": mapping(evaluation, "packages").get("inspect_ai"),
        "version": evaluation.get("task_version"),
        "scaffold": " > ".join(text for text, _ in steps if text),
        "seed": [seed for _, seed in steps],
        # In Inspect an epoch is one more answer to each sample, and has nothing to do with training.
        "samples": config.get("epochs") if (count(config.get("epochs")) or 0) > 1 else None,
        "model_roles": {role: _role(mapping(roles, role)) for role in roles},
        "data": cleaned(mapping(evaluation, "dataset").get("name")),
        "sandbox": _sandbox(evaluation.get("sandbox")),
        "changed_while_running": _changes(log),
    }
    of_model = settings_from(
        _HARNESS,
        mapping(evaluation, "model_args"),
        mapping(evaluation, "model_generate_config"),
        mapping(log, "plan", "config"),
        {key: value for key, value in config.items() if key not in _READ_APART},
    )
    return joined(joined(settings_of(values), of_model), _of_task(evaluation, run))


def _solvers(log: Fields) -> list[tuple[str, Fields]]:
    """The plan's steps, and the solver that the user named if they do not show it."""
    plan, evaluation = mapping(log, "plan"), mapping(log, "eval")
    steps = map(mapping, [*sequence(plan.get("steps")), plan.get("finish")])
    solvers: list[tuple[str, Fields]] = [(name(step.get("solver")), mapping(step, "params")) for step in steps if step]
    given = mapping(evaluation, "solver_args")
    if given and not any(all(own.get(key) == value for key, value in given.items()) for _, own in solvers):
        solvers.append((name(evaluation.get("solver")), given))
    return solvers


def _step(solver: str, given: Fields) -> tuple[str, str | None]:
    """As a call, and its seed apart."""
    settings = settings_from(_HARNESS, given, of_task=True)
    seed = settings.pop("seed", None)
    return _call(solver.rpartition("/")[2], settings), seed


def _role(model: Fields) -> str:
    settings = settings_from(_HARNESS, mapping(model, "args"), mapping(model, "config"))
    settings.pop("seed", None)
    return _call(name(model.get("model")), settings)


def _call(called: str, settings: Settings) -> str:
    return f"{called}({spelled(settings)})" if settings else called


def _sandbox(sandbox: object) -> str:
    """Its kind, and its configuration without the folder of this checkout. Old logs have the two as a list."""
    kind, config = [*(sequence(sandbox) or map(mapping(sandbox).get, ("type", "config"))), None][:2]
    return spelled([kind, config.rpartition("/")[2] if isinstance(config, str) else cleaned(config)])


def _changes(log: Fields) -> Settings:
    updates = (mapping(update).get("changes") for update in sequence(log.get("config_updates")))
    changes = (mapping(change) for changes in updates for change in sequence(changes))
    values = {
        name(each.get("name")): each.get("value") or "none" for each in changes if each.get("config") != "concurrency"
    }
    return settings_from(_HARNESS, values)


def _of_task(evaluation: Fields, run: str) -> Settings:
    """Its arguments and its items. A seed is incidental where the ids of the items show all that it did to them."""
    config, dataset = mapping(evaluation, "config"), mapping(evaluation, "dataset")
    given = {key: value for key, value in mapping(evaluation, "task_args").items() if key != "epochs"}
    settings = settings_from(_HARNESS, given, of_task=True)
    ids, whole = sorted(map(spelled, sequence(dataset.get("sample_ids")))), count(dataset.get("samples"))
    limit, shuffle = config.get("limit"), config.get("sample_shuffle")
    if whole and (count(limit) or 0) >= whole:
        limit = None
    chosen = sorted(map(spelled, sequence(config.get("sample_id")) or [config.get("sample_id")]))
    is_part = len(ids) < whole if ids and whole else bool(limit or any(chosen))
    is_cut = is_part or any(counts_items(key) and settings[key] not in ("0", "no", "-1") for key in settings)
    # Items without ids are numbered in the order in which the task hands them over.
    has_own_ids = ids != sorted(map(str, range(1, len(ids) + 1)))
    values = {
        "limit": limit,
        "sample_id": chosen,
        "sample_shuffle": True if shuffle else None,
        "items": f"{len(ids)} of {whole}" if is_part and ids and whole else whole,
        "item_hash": digest("\n".join(ids).encode()) if has_own_ids and (is_cut or "seed" in settings) else None,
    }
    shuffle_seed = None if shuffle is True else shuffle or None
    is_shuffled = shuffle or dataset.get("shuffled") is True
    if has_own_ids or not is_cut:
        values["seed"] = shuffle_seed
    elif is_shuffled or (not is_part and "seed" in settings):
        seeds = [settings.pop("seed", None), shuffle_seed]
        is_stated = any(key.endswith("seed") or (key == "shuffle" and settings[key].isdigit()) for key in settings)
        values["item_seed"] = spelled(seeds) or (None if is_stated or not is_part else f"none, {run}")
    return joined(settings, settings_of(values))
