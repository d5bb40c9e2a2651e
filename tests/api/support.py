"""The application on a thread of the test's own process, where its limits can be lowered and features added."""

import socket
import threading
import time
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import httpx
import uvicorn

from tests.support import referee as shipped
from umpire.api.app import App
from umpire.api.connections import Connection
from umpire.api.declarations import features
from umpire.api.service import Service
from umpire.api.settings import Settings

ROLL = {"ruleset": "mayhem-40k", "input": {"expression": "2d6"}}


class Client(httpx.Client):
    def __init__(self, url, app=None):
        super().__init__(base_url=url, trust_env=False, timeout=60)
        self.app = app

    def read(self, path, **parameters):
        response = self.get(path, params=parameters)
        assert response.status_code == 200, response.text
        return response.json()

    def graphql(self, query, **variables):
        return self.post("/graphql", json={"query": query, "variables": variables}).json()

    def data(self, query, **variables):
        answer = self.graphql(query, **variables)
        assert "errors" not in answer, answer["errors"]
        return answer["data"]

    def error(self, query, **variables):
        """The extensions of the first error."""
        return self.graphql(query, **variables)["errors"][0]["extensions"]

    def connect(self):
        return socket.create_connection((self.base_url.host, self.base_url.port), timeout=30)


@contextmanager
def running(*added, referee=None, **settings):
    with TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        quiet = {"rate_limit": 0, "access_log": False, "database": f"{folder}/matches.db"}
        service = Service(referee or shipped(), Settings(**quiet | settings))
        app = App(service, [*features(service), *added])
        server = uvicorn.Server(uvicorn.Config(app, http=Connection, log_config=None, proxy_headers=False))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            wait_until(lambda: server.started)
            with Client(url, app) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def wait_until(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def refusal(response):
    """The status and code of a problem document."""
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert problem["status"] == response.status_code
    assert problem["detail"]
    return response.status_code, problem["code"]


def received(connection):
    """All that a server sends before it closes the connection."""
    with connection.makefile("rb") as stream:
        return stream.read()
