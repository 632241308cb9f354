"""What `kg ingest` is measured against. Each runs in a process of its own, on triples that `kg` has exported."""

import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def bulk_load(quads: str, folder: str) -> None:
    from pyoxigraph import Store

    store = Store(folder)
    store.bulk_load(path=quads)
    store.flush()


def rdflib_and_pyshacl(triples: str) -> None:
    import pyshacl
    import rdflib

    shapes = rdflib.Graph()
    for path in sorted((ROOT / "shapes").glob("*.ttl")):
        shapes.parse(path)
    conforms, _, report = pyshacl.validate(rdflib.Graph().parse(triples), shacl_graph=shapes, allow_warnings=True)
    if not conforms:
        sys.exit(report)


if __name__ == "__main__":
    {"bulk-load": bulk_load, "pyshacl": rdflib_and_pyshacl}[sys.argv[1]](*sys.argv[2:])
