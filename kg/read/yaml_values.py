"""YAML as lists, mappings and strings, built from the parser's events so that limits hold while it is read."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import yaml

from kg.errors import DocumentError
from kg.read.limits import NESTING, TEXT, YAML_VALUES, check_text

_LONGEST_READ_TWICE = 1 << 20


@dataclass(slots=True)
class _Extent:
    """With each alias counted as all that it stands for."""

    values: int = 0
    characters: int = 0
    depth: int = 0


@dataclass(slots=True)
class _Open:
    items: list[Any]
    anchor: str | None
    values_before: int
    characters_before: int
    depth: int = 1


def load(text: str, first_line: int) -> Any:
    check_text(text)
    loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    # libyaml is twenty times as fast. PyYAML's own parser takes a little more, and says better what is wrong.
    if len(text) <= _LONGEST_READ_TWICE:
        with suppress(yaml.YAMLError, ValueError):
            return _Builder().build(text, loader)
        loader = yaml.BaseLoader
    try:
        return _Builder().build(text, loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f"line {mark.line + first_line}" if mark else None
        raise DocumentError(f"the YAML is broken: {error.problem}", place) from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise DocumentError("the YAML holds a character that YAML forbids") from error


class _Builder:
    def __init__(self) -> None:
        self._open = [_Open([], None, 0, 0)]
        self._anchors: dict[str, tuple[Any, _Extent]] = {}
        self._values = self._characters = 0

    def build(self, text: str, loader: Any) -> Any:
        documents = self._open[0].items
        for event in yaml.parse(text, loader):
            if isinstance(event, yaml.ScalarEvent):
                self._add(event.value, _Extent(1, len(event.value)), event.anchor)
            elif isinstance(event, yaml.CollectionStartEvent):
                NESTING.check(len(self._open))
                self._open.append(_Open([], event.anchor, self._values, self._characters))
            elif isinstance(event, yaml.CollectionEndEvent):
                self._close(event)
            elif isinstance(event, yaml.AliasEvent):
                if event.anchor not in self._anchors:
                    raise _broken(f"the alias *{event.anchor} names nothing that ends before it", event)
                self._add(*self._anchors[event.anchor])
            elif isinstance(event, yaml.DocumentStartEvent) and documents:
                raise _broken("a second document begins", event)
        return documents[0] if documents else None

    def _close(self, event: yaml.CollectionEndEvent) -> None:
        closed = self._open.pop()
        value: Any = closed.items
        if isinstance(event, yaml.MappingEndEvent):
            if not all(isinstance(key, str) for key in value[::2]):
                raise _broken("a key is a list or a mapping", event)
            value = dict(zip(value[::2], value[1::2], strict=True))
        extent = _Extent(
            self._values - closed.values_before + 1, self._characters - closed.characters_before, closed.depth
        )
        self._values, self._characters = closed.values_before, closed.characters_before
        self._add(value, extent, closed.anchor)

    def _add(self, value: Any, extent: _Extent, anchor: str | None = None) -> None:
        parent = self._open[-1]
        parent.items.append(value)
        if anchor:
            self._anchors[anchor] = value, extent
        if extent.depth >= parent.depth:
            parent.depth = extent.depth + 1
            NESTING.check(len(self._open) - 1 + extent.depth)
        self._values += extent.values
        self._characters += extent.characters
        if self._values > YAML_VALUES.most or self._characters > TEXT.most:
            raise (YAML_VALUES if self._values > YAML_VALUES.most else TEXT).error()


def _broken(problem: str, event: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
