"""A setting's name that says its own kind, as in `host (incidental)`."""

import re

from kg.records import SettingKind

_DECLARED = re.compile(r"(.*[^ ]) ?[(\[](protocol|descriptive|incidental)[)\]]", re.IGNORECASE)


def declared_kind(text: str) -> tuple[str, SettingKind | None]:
    """The bare name, and the kind if the text declares one."""
    found = _DECLARED.fullmatch(text) if text.endswith((")", "]")) else None
    return (found[1], SettingKind(found[2].lower())) if found else (text, None)
