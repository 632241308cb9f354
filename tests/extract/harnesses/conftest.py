import copy
import json

import pytest

from kg.errors import DocumentError
from kg.extract.registry import extract
from kg.read.document import Document

WRONG_VALUES = (None, True, -1, 1e300, float("nan"), "", "a,b=\ud800", [], [[1], {"a": None}], {}, {"a": {"b": []}})


def _read(data, **fields):
    content = data if isinstance(data, bytes) else json.dumps(data).encode()
    return extract(Document("file.json", content, **fields))[1]


def _paths(node, path=()):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield (*path, key)
        yield from _paths(child, (*path, key))


@pytest.fixture
def read():
    return _read


@pytest.fixture
def damaged():
    """What a reader makes of the data with each field, in turn, of each wrong type."""

    def outcomes(data, reader=_read):
        for *parents, last in _paths(data):
            for wrong in WRONG_VALUES:
                node = changed = copy.deepcopy(data)
                for key in parents:
                    node = node[key]
                node[last] = wrong
                try:
                    yield from reader(changed).results
                except DocumentError:
                    continue

    return outcomes


@pytest.fixture
def verdict(graph, tmp_path):
    """Of two files with one result each."""

    def compare(*files):
        for number, data in enumerate(files):
            (path := tmp_path / f"{number}.json").write_text(json.dumps(data))
            graph.ingest(path)
        first, second = graph.results()
        return graph.compare(first.id, second.id)[0].verdict

    return compare
