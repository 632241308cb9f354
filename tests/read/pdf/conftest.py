import pytest

from tests.documents.pdf_writer import Pdf


@pytest.fixture
def pdf() -> Pdf:
    return Pdf()
