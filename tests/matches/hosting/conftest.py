import pytest

from tests.matches.databases import empty_database
from tests.support import referee
from umpire.matches.hosting.host import Host


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    with empty_database(request.param, tmp_path) as url:
        yield url


@pytest.fixture
async def open_host(database):
    hosts = []

    def open_host(address=database):
        hosts.append(Host(referee(), address))
        return hosts[-1]

    yield open_host
    for host in hosts:
        await host.close()
