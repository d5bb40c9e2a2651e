import pytest

from tests.api.support import running


@pytest.fixture(scope="session")
def api():
    with running() as client:
        yield client
