"""Reads a call that is plainly right, without typer's parser, which takes longer to load than a question to answer.

Any other call, for help or with a mistake, is left to typer. So this words no message and has no rule of its own.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from inspect import Parameter, signature
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

from typer.models import OptionInfo


class NotPlainError(Exception):
    """Typer must read the call."""


@dataclass(frozen=True)
class _Slot:
    """One argument or option of a command."""

    name: str
    kind: Any
    default: Any
    declared: Any

    @property
    def flags(self) -> list[str]:
        if not isinstance(self.declared, OptionInfo):
            return []
        # Within `Annotated`, typer keeps an option's first flag as its default.
        named = [each for each in (self.declared.default, *(self.declared.param_decls or ())) if isinstance(each, str)]
        return named or [f"--{self.name.replace('_', '-')}"]

    def value(self, texts: Sequence[str]) -> object:
        if not texts:
            if self.default is Parameter.empty:
                raise NotPlainError
            return self._converted(self.kind, self.default) if isinstance(self.default, str) else self.default
        if get_origin(self.kind) is list and self.flags:
            return [self._converted(get_args(self.kind)[0], text) for text in texts]
        return self._converted(self.kind, texts[-1])

    def _converted(self, kind: Any, text: str) -> object:
        if kind is str:
            return text
        if kind is bool:
            return True
        if kind is Path and (os.access(text, os.R_OK) or not os.access(text, os.F_OK)):
            return Path(text)
        if kind is int and text.isascii() and text.isdecimal() and len(text) < 10:
            if int(text) >= (self.declared.min or 0) and self.declared.max is None:
                return int(text)
        elif isinstance(kind, type) and issubclass(kind, Enum) and text in [each.value for each in kind]:
            return kind(text)
        raise NotPlainError


def _slots(command: Callable[..., object]) -> Iterator[_Slot]:
    for name, parameter in signature(command).parameters.items():
        if name != "context":
            kind, declared = get_args(parameter.annotation)
            if declared.callback or declared.envvar or declared.parser:
                raise NotPlainError
            if isinstance(kind, UnionType):
                (kind,) = set(get_args(kind)) - {NoneType}
            yield _Slot(name, kind, parameter.default, declared)


def plain_values(command: Callable[..., object], words: Sequence[str]) -> dict[str, object]:
    """What typer would pass to the command for the words after its name, but for the context."""
    slots = list(_slots(command))
    options = {flag: slot for slot in slots for flag in slot.flags}
    arguments = (slot for slot in slots if not slot.flags)
    texts: dict[str, list[str]] = {slot.name: [] for slot in slots}
    rest = iter(words)
    for word in rest:
        flag, has_value, value = word.partition("=") if word.startswith("--") else (word, "", "")
        if not word.startswith("-"):
            slot, text = next(arguments, None), word
        elif (slot := options.get(flag)) and slot.kind is bool:
            text = "" if has_value else flag
        else:
            text = value if has_value else next(rest, "")
        if slot is None or not text:
            raise NotPlainError
        texts[slot.name].append(text)
    return {slot.name: slot.value(texts[slot.name]) for slot in slots}
