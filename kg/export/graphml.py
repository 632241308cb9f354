"""The networkx graph as GraphML. networkx's own writer needs the graph, and then all its XML, in memory."""

import shutil
from collections import defaultdict
from itertools import count
from tempfile import TemporaryFile
from typing import IO
from xml.sax.saxutils import escape, quoteattr

from pyoxigraph import Store

from kg.export.network import things

_START = '<?xml version="1.0" encoding="utf-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
_EDGE_TYPE = "edge-type"


def _data(key: str, value: object) -> str:
    # An XML parser would read a bare carriage return as a line feed.
    text = str(value).lower() if isinstance(value, bool) else escape(str(value), {"\r": "&#13;"})
    return f"<data key={quoteattr(key)}>{text}</data>"


def _key(key: str, owner: str, name: str, kinds: set[type]) -> str:
    fitting = (("boolean", {bool}), ("long", {int}), ("double", {int, float}))
    kind = next((kind for kind, allowed in fitting if kinds <= allowed), "string")
    return f'<key id={quoteattr(key)} for="{owner}" attr.name={quoteattr(name)} attr.type="{kind}"/>\n'


def write_graphml(graph: Store, file: IO[bytes]) -> None:
    """The attributes' types come first in the file, and are known last, so nodes and edges wait on disk."""
    kinds: dict[str, set[type]] = defaultdict(set)
    described: set[str] = set()
    targets: set[str] = set()
    numbers = count()
    with TemporaryFile() as nodes, TemporaryFile() as edges:
        for iri, attributes, links in things(graph):
            described.add(iri)
            for name, value in attributes.items():
                kinds[name].add(type(value))
            node = quoteattr(iri)
            nodes.write(f"<node id={node}>{''.join(map(_data, attributes, attributes.values()))}</node>\n".encode())
            for target, name in links:
                targets.add(target)
                ends = f"source={node} target={quoteattr(target)}"
                edges.write(f'<edge {ends} id="e{next(numbers)}">{_data(_EDGE_TYPE, name)}</edge>\n'.encode())
        nodes.writelines(f"<node id={quoteattr(iri)}/>\n".encode() for iri in sorted(targets - described))
        keys = [_key(_EDGE_TYPE, "edge", "type", {str}), *(_key(key, "node", key, kinds[key]) for key in sorted(kinds))]
        file.write(f'{_START}{"".join(keys)}<graph edgedefault="directed">\n'.encode())
        for part in (nodes, edges):
            part.seek(0)
            shutil.copyfileobj(part, file)
    file.write(b"</graph>\n</graphml>\n")
