"""The kinds of write that tests interrupt, and what must hold afterwards."""

import shutil
import sqlite3
from contextlib import closing

import kg
from kg.store.folder import Folder

HEADER = "method,benchmark,metric,value,unit,shots,base model\n"
OWN_FILES = {"kg-store.json", "kg-writer.lock", "catalogue.sqlite", "generations", "originals"}


def write_document(path, rows, offset=0):
    lines = (f"Net{n // 4},Board{n % 4},accuracy,{(n + offset) % 90}.5,percent,{n % 3},Root\n" for n in range(rows))
    path.write_text(HEADER + "".join(lines))
    return path


def prepare(folder, rows):
    """Fill `folder/before`, and give each kind of write as its arguments to `kg`."""
    kept, edited, removed = (write_document(folder / f"{name}.csv", rows, n) for n, name in enumerate("abc"))
    with kg.open(folder / "before") as graph:
        graph.ingest(kept, edited, removed)
        graph.annotate(graph.results()[0].id, "Checked.")
    write_document(edited, rows, 10)
    return {
        "ingest": ["ingest", str(edited), str(write_document(folder / "new.csv", rows, 20))],
        "remove": ["remove", str(removed)],
        "correction": ["merge", "Net1", "Net2"],
        "rebuild": ["rebuild"],
    }


def state(store):
    """All that a user can see of the store."""
    with kg.open(store) as graph:
        dump = store.with_suffix(".nq")
        graph.export(dump)
        seen = dump.read_bytes(), list(graph.sources()), list(graph.corrections())
    dump.unlink()
    return seen


def copy_of(store, name):
    target = store.with_name(name)
    shutil.rmtree(target, ignore_errors=True)
    return shutil.copytree(store, target)


def check_next_write(store):
    """It works, needs no original that is missing, and leaves nothing that the interrupted one had made."""
    with kg.open(store) as graph:
        (added,) = graph.ingest(write_document(store.with_name("next.csv"), 2, 77))
        assert (added.status, added.results) == ("added", 2)
    folder = Folder(store)
    with closing(sqlite3.connect(folder.catalogue)) as catalogue:
        needed = {row[0] for row in catalogue.execute("SELECT sha256 FROM locations")}
    assert {path.name for path in folder.originals.glob("*/*")} == needed
    assert len(list(folder.generations.iterdir())) == 1
    assert {path.name for path in store.iterdir()} == OWN_FILES
