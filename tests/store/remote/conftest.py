import pytest

from tests.store.remote import servers


@pytest.fixture(scope="session", params=["oxigraph", pytest.param("virtuoso", marks=pytest.mark.external)])
def running(request, tmp_path_factory):
    with getattr(servers, request.param)(tmp_path_factory.mktemp(request.param)) as started:
        yield started


@pytest.fixture(autouse=True)
def _own_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in ("USER", "PASSWORD", "TOKEN", "TIMEOUT"):
        monkeypatch.delenv(f"KG_ENDPOINT_{name}", raising=False)


@pytest.fixture
def server(running, monkeypatch):
    """Empty, and with its login in the environment."""
    running.wipe()
    for name, value in running.login.items():
        monkeypatch.setenv(name, value)
    return running
