"""Real SPARQL servers on loopback."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import pytest

from tests.waiting import PATIENCE, wait_until

ROW_LIMIT = 1000
_VIRTUOSO_INI = """
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
LockFile = virtuoso.lck
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
NumberOfBuffers = 20000
MaxDirtyBuffers = 15000
CheckpointInterval = 0
[HTTPServer]
ServerPort = 127.0.0.1:{port}
ServerThreads = 10
[SPARQL]
ResultSetMaxRows = {row_limit}
"""


@dataclass
class Server:
    url: str
    query_path: str
    update_path: str
    login: dict[str, str] = field(default_factory=dict)

    def select(self, query):
        """As any other client would ask."""
        answer = httpx.post(
            self.url + self.query_path,
            data={"query": "PREFIX kg: <https://w3id.org/results-kg/ontology#> " + query},
            headers={"Accept": "application/sparql-results+json"},
            timeout=PATIENCE,
            verify=False,
        )
        rows = answer.raise_for_status().json()["results"]["bindings"]
        return [{name: term["value"] for name, term in row.items()} for row in rows]

    def update(self, text):
        auth = httpx.DigestAuth(*self.login.values()) if self.login else None
        url = self.url + self.update_path
        httpx.post(url, data={"update": text}, auth=auth, timeout=PATIENCE, verify=False).raise_for_status()

    def wipe(self):
        if not self.login:
            return self.update("DROP ALL")
        for row in self.select("SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } FILTER STRSTARTS(STR(?g), 'urn:') }"):
            self.update(f"CLEAR GRAPH <{row['g']}>")
        return None


def free_port():
    """A port with a connection that has just closed: a server may bind it, but the system will not hand it out."""
    with socket.create_server(("127.0.0.1", 0)) as probe, socket.create_connection(probe.getsockname()):
        probe.accept()[0].close()
        return probe.getsockname()[1]


def _program(name):
    found = shutil.which(name, path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}")
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


@contextmanager
def _running(server, command, folder):
    with (folder / "output.txt").open("wb") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)

    def answers():
        assert process.poll() is None, (folder / "output.txt").read_text()
        with suppress(httpx.HTTPError):
            return server.select("SELECT (1 AS ?n) {}")

    try:
        wait_until(answers)
        yield server
    finally:
        process.kill()
        process.wait()


def oxigraph(folder, *options):
    port = free_port()
    command = [_program("oxigraph"), "serve", "--location", "data", "--bind", f"127.0.0.1:{port}", *options]
    return _running(Server(f"http://127.0.0.1:{port}", "/query", "/update"), command, folder)


def virtuoso(folder, row_limit=ROW_LIMIT):
    port, program = free_port(), _program("virtuoso-t")
    (folder / "virtuoso.ini").write_text(_VIRTUOSO_INI.format(port=port, sql_port=free_port(), row_limit=row_limit))
    login = {"KG_ENDPOINT_USER": "dba", "KG_ENDPOINT_PASSWORD": "dba"}
    server = Server(f"http://127.0.0.1:{port}", "/sparql", "/sparql-auth", login)
    return _running(server, [program, "+foreground", "+configfile", "virtuoso.ini"], folder)
