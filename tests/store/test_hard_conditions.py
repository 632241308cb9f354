"""Full disks, read-only folders, file systems without hard links, and damage. All but the links are real."""

import errno
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kg
from kg.store.folder import Folder
from tests.store.writes import check_next_write, copy_of, prepare, state, write_document

KG = shlex.join([sys.executable, "-m", "kg"])


def with_own_mounts(script):
    """Run a shell script that may mount, in a namespace that ends with it."""
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("needs user namespaces, to mount a small disk")
    return subprocess.run(["unshare", "-rm", "sh", "-c", script], capture_output=True, text=True, timeout=120)


def is_one_line_on(ran, *words):
    return ran.returncode == 2 and len(ran.stderr.splitlines()) == 1 and all(word in ran.stderr for word in words)


@pytest.mark.parametrize("free_kib", [0, 150, 600, 3000])
def test_a_full_disk_gives_an_error_and_leaves_the_old_state(tmp_path, free_kib):
    prepare(tmp_path, rows=12)
    write_document(tmp_path / "large.csv", 2500)
    ran = with_own_mounts(f"""
        mkdir disk && mount -t tmpfs -o size=64m tmpfs disk && cp -r before disk/store
        head -c $(( ($(df -k --output=avail disk | tail -1) - {free_kib}) * 1024 )) /dev/zero > disk/filler
        {KG} ingest large.csv --store disk/store; code=$?
        cp -r disk/store after; exit $code""")
    assert is_one_line_on(ran, "disk/store cannot be written", "It is as it was"), ran.stderr
    assert "No space left" in ran.stderr or "disk is full" in ran.stderr
    assert state(tmp_path / "after") == state(tmp_path / "before")
    assert len(list(Folder(tmp_path / "after").generations.iterdir())) == 1
    check_next_write(tmp_path / "after")


@pytest.mark.parametrize("kind", ["ingest", "remove", "correction", "rebuild"])
def test_a_read_only_store_answers_and_refuses_a_write(tmp_path, kind):
    arguments = prepare(tmp_path, rows=12)[kind]
    ran = with_own_mounts(f"""
        mount --bind before before && mount -o remount,ro,bind before
        {KG} results --store before --format csv && {KG} {shlex.join(arguments)} --store before""")
    assert len(ran.stdout.splitlines()) == 1 + 3 * 12
    assert is_one_line_on(ran, "before cannot be written", "Read-only file system"), ran.stderr


def test_the_store_works_without_hard_links(tmp_path, monkeypatch, cli):
    writes = prepare(tmp_path, rows=12)
    linked, unlinked = (copy_of(tmp_path / "before", name) for name in ("linked", "unlinked"))
    refused = []

    def refuse(*arguments):
        refused.append(arguments)
        raise OSError(errno.EPERM, os.strerror(errno.EPERM))

    assert [cli(*arguments, "--store", linked).code for arguments in writes.values()] == [0, 0, 0, 0]
    monkeypatch.setattr(Path, "hardlink_to", refuse)
    assert [cli(*arguments, "--store", unlinked).code for arguments in writes.values()] == [0, 0, 0, 0]
    assert refused
    assert state(unlinked) == state(linked)


def test_a_copy_of_a_store_goes_its_own_way(tmp_path):
    prepare(tmp_path, rows=12)
    before, copy = state(tmp_path / "before"), copy_of(tmp_path / "before", "copy")
    assert state(copy) == before
    with kg.open(copy) as graph:
        graph.remove("a.csv")
        graph.rebuild()
        assert len(graph.results()) == 24
    assert state(tmp_path / "before") == before


def test_a_long_answer_outlasts_writes_that_replace_every_file(tmp_path):
    prepare(tmp_path, rows=600)
    store = tmp_path / "before"
    command = [sys.executable, "-m", "kg", "query", "SELECT * { ?s ?p ?o }", "--format", "csv", "--store", store]
    whole = subprocess.run(command, capture_output=True, check=True).stdout
    # The reader stops when the pipe is full.
    with subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0) as reader:
        start = reader.stdout.read(1)
        with kg.open(store) as graph:
            graph.remove("a.csv", "b.csv")
            graph.rebuild()
        assert reader.poll() is None
        assert start + reader.stdout.readall() == whole
    assert reader.returncode == 0
    check_next_write(store)


def _overwrite_start(table):
    with table.open("r+b") as file:
        file.write(b"\xff" * (table.stat().st_size // 2))


@pytest.mark.parametrize(
    "damage", [Path.unlink, lambda table: table.write_bytes(b""), _overwrite_start], ids=["gone", "empty", "garbled"]
)
def test_damaged_tables_are_named_by_questions_and_writes_and_mended_by_a_rebuild(tmp_path, cli, damage):
    writes, store = prepare(tmp_path, rows=200), tmp_path / "before"
    before = state(store)
    for table in Folder(store).generations.glob("*/*.sst"):
        damage(table)
    for arguments in (["results"], ["export", "all.ttl"], ["query", "SELECT * { ?s ?p ?o }"], writes["remove"]):
        ran = cli(*arguments, "--store", store)
        assert (ran.code, "`kg rebuild`" in ran.err) == (2, True), (arguments, ran.err)
    assert cli("rebuild", "--store", store).code == 0
    assert state(store) == before


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"")], ids=["gone", "empty"])
def test_a_store_without_its_catalogue_is_left_as_it_is(tmp_path, cli, lose):
    writes, folder = prepare(tmp_path, rows=12), Folder(tmp_path / "before")
    lose(folder.catalogue)
    folder.unfinished.touch()
    files = set(folder.path.rglob("*"))
    for arguments in (["results"], *writes.values()):
        ran = cli(*arguments, "--store", folder.path)
        assert (ran.code, "catalogue.sqlite is gone or empty" in ran.err) == (2, True)
    assert set(folder.path.rglob("*")) == files


def test_a_rebuild_keeps_what_it_cannot_read_again(tmp_path, graph, example_folder):
    graph.ingest(example_folder)
    graph.export("dump.ttl", source="imagenet-collection.txt")
    graph.remove("imagenet-collection.txt")
    graph.ingest("dump.ttl")
    before, folder = state(graph.path), Folder(graph.path)
    shutil.rmtree(folder.originals)
    assert {row.problems[0].rpartition("; ")[2] for row in graph.rebuild()} == {
        "what it held before stays in the store"
    }
    assert state(graph.path) == before
    shutil.rmtree(folder.generations)
    assert {row.problems[0].rpartition("; ")[2] for row in graph.rebuild()} == {
        "its results are lost until it is ingested again"
    }
    graph.ingest(sorted(set(example_folder.iterdir()) - {example_folder / "imagenet-collection.txt"}), "dump.ttl")
    assert state(graph.path) == before
