"""`kg serve` in a process of its own."""

import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass

import httpx

from tests.waiting import PATIENCE, wait_until


@dataclass
class Served:
    process: subprocess.Popen
    address: str
    client: httpx.Client

    def ask(self, query, accept="*/*", **parameters):
        return self.client.get("/sparql", params={"query": query, **parameters}, headers={"Accept": accept})

    def page(self, path):
        """A slow page first answers 202, and has the browser ask again."""
        wait_until(lambda: self.client.get(path).status_code != 202)
        return self.client.get(path).raise_for_status().text

    def children(self):
        listed = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True, check=True).stdout
        return [int(pid) for pid, parent in map(str.split, listed.splitlines()) if int(parent) == self.process.pid]


@contextmanager
def served_with(*flags):
    command = [sys.executable, "-m", "kg", "serve", "--port", "0", "--timeout", str(PATIENCE), *map(str, flags)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.findall(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[-1]
            # The server closes an idle connection after some seconds, perhaps just as it is used again.
            fresh = httpx.Limits(max_keepalive_connections=0)
            with httpx.Client(base_url=address, timeout=PATIENCE, limits=fresh, trust_env=False) as client:
                yield Served(process, address, client)
        finally:
            process.terminate()
