import pytest
from selectolax.lexbor import LexborHTMLParser
from starlette.testclient import TestClient

from kg.web.app import app_for
from kg.web.site import Site
from tests.waiting import PATIENCE


class Reader(TestClient):
    """Reads pages in this process, with no browser."""

    def page(self, address, status=200, **parameters):
        response = self.get(address, params=parameters or None)
        assert response.status_code == status, response.text
        return LexborHTMLParser(response.text)

    def texts(self, address, selector, status=200, **parameters):
        return [" ".join(node.text().split()) for node in self.page(address, status, **parameters).css(selector)]

    def tables(self, address, **parameters):
        """The rows of each wide table, as text."""
        return {
            table.attributes["aria-label"]: [" ".join(row.text(separator=" ").split()) for row in table.css("tbody tr")]
            for table in self.page(address, **parameters).css("table.wide")
        }


@pytest.fixture(autouse=True)
def _waits_for_every_answer(monkeypatch):
    monkeypatch.setattr("kg.web.pages.visit._PATIENCE_SECONDS", PATIENCE)


@pytest.fixture
def reader(graph):
    app = Reader(app_for(Site(graph.path)), base_url="http://localhost")
    yield app
    app.close()


@pytest.fixture(scope="module")
def shelf(examples):
    """A reader of the examples."""
    with Reader(app_for(Site(examples.path)), base_url="http://localhost") as app:
        yield app
