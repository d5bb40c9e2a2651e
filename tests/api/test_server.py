import json
import re
import socket
import subprocess
import sys

import pytest

from tests.api.support import ROLL, Client, received, wait_until
from tests.serving import environment, serving
from umpire.cli import main


def log_of(folder):
    return [json.loads(line) for line in next(folder.glob("server-*.log")).read_text().splitlines()]


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("UMPIRE_PORT", "http"),
        ("UMPIRE_PORT", "65536"),
        ("UMPIRE_WORKERS", "0"),
        ("UMPIRE_RATE_LIMIT", "-1"),
        ("UMPIRE_TRUSTED_PROXIES", "127.0.0.1, proxy"),
        ("UMPIRE_ROOT_PATH", "umpire"),
        ("UMPIRE_ACCESS_LOG", "maybe"),
        ("UMPIRE_DATABASE", "mysql://ada:hunter2@localhost/umpire"),
    ],
)
def test_a_bad_setting_gives_one_line_that_names_it(monkeypatch, capsys, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(SystemExit, match="2"):
        main(["serve"])
    (line,) = capsys.readouterr().err.splitlines()
    assert variable in line
    assert "hunter2" not in line


def test_a_port_in_use_gives_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [sys.executable, "-m", "umpire", "serve", "--port", str(taken.getsockname()[1])]
        ended = subprocess.run(command, env=environment(), capture_output=True, text=True, timeout=60)
    (line,) = ended.stderr.splitlines()
    assert (ended.returncode, "in use" in line) == (2, True)


def test_sigterm_finishes_what_is_in_flight_and_the_log_holds_no_secret(tmp_path):
    body = json.dumps(ROLL | {"dice": {"seed": "hunter2"}}).encode()
    head = f"POST /v1/resolve/roll HTTP/1.1\r\ncontent-type: application/json\r\ncontent-length: {len(body)}\r\n"
    with serving(tmp_path) as (url, process), Client(url) as client, client.connect() as connection:
        searched = client.get("/v1/search?q=hunter2", headers={"authorization": "Bearer hunter2"})
        connection.sendall(f"{head}expect: 100-continue\r\n\r\n".encode())
        assert b"100 Continue" in connection.recv(100)
        process.terminate()
        wait_until(lambda: refuses_connections(client))
        connection.sendall(body)
        assert b'"status":"RESOLVED"' in received(connection)
        assert process.wait(30) == 0
    lines = log_of(tmp_path)
    assert "hunter2" not in str(lines)
    assert lines[0]["message"] == f"Serving on {url}/"
    assert [line["route"] for line in lines if line.get("requestId") == searched.headers["x-request-id"]] == [
        "/v1/search"
    ]
    assert lines[-1]["route"] == "/v1/resolve/roll"


def refuses_connections(client):
    try:
        client.connect().close()
    except OSError:
        return True
    return False


def test_metrics_count_the_requests_of_every_worker(tmp_path):
    workers = []
    with serving(tmp_path, "--workers", 2) as (url, process), Client(url) as client:

        def both_have_answered():
            response = client.post("/v1/resolve/roll", json=ROLL, headers={"connection": "close"})
            workers.append(response.headers["x-request-id"].partition("-")[0])
            return len(set(workers)) == 2

        wait_until(both_have_answered)
        counted = re.findall(
            r'^umpire_requests_total\{.*"/v1/resolve/roll".*\} (.*)', client.get("/metrics").text, re.M
        )
        assert counted == [f"{len(workers)}.0"]
    assert process.returncode == 0
