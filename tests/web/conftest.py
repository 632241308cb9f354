import pytest

from tests.web.serving import served_with


@pytest.fixture(scope="session")
def serving():
    """Run `kg serve` on a store, with flags, for the length of a `with`."""
    return lambda store, *flags: served_with("--store", store, *flags)


@pytest.fixture(scope="session")
def served(examples):
    with served_with("--store", examples.path) as server:
        yield server


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
