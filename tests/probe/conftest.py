import pytest

from tests.probe.catalogues import Catalogue


@pytest.fixture
def catalogue():
    """Starts a Catalogue with the given pages."""
    started = []

    def start(*args, **options):
        started.append(Catalogue(*args, **options))
        return started[-1]

    yield start
    for site in started:
        site.close()
