"""An installed Umpire has to carry its data, and run far from the checkout."""

import subprocess
import sys
from pathlib import Path

import httpx

from tests.serving import environment, serving
from tests.support import ROOT


def run(*command, **options):
    return subprocess.run([sys.executable, *map(str, command)], check=True, capture_output=True, text=True, **options)


def test_a_wheel_built_from_the_sdist_runs_the_main_job_in_an_empty_folder(tmp_path):
    dist, site, empty = tmp_path / "dist", tmp_path / "site", tmp_path / "empty"
    empty.mkdir()
    run("-m", "build", "--no-isolation", "--outdir", dist, ROOT)
    run("-m", "pip", "install", "--no-deps", "--no-index", "--target", site, *dist.glob("*.whl"))
    there = {"cwd": empty, "env": environment(PYTHONPATH=str(site))}
    assert Path(run("-c", "import umpire; print(umpire.__file__)", **there).stdout).is_relative_to(site)
    assert (site / "umpire/py.typed").exists()

    with (
        serving(empty, env=there["env"]) as (url, _),
        httpx.Client(base_url=url, trust_env=False, timeout=60) as client,
    ):
        query = '{ ruleset(id: "mayhem-40k") { stratagem(id: "razor-wire") { name } } }'
        assert (
            client.post("/graphql", json={"query": query}).json()["data"]["ruleset"]["stratagem"]["name"]
            == "Razor Wire"
        )
        for path in ("/", "/openapi.json", "/schema.graphql", "/schemas/records.json"):
            assert client.get(path).status_code == 200
        players = [{"name": "John", "pool": 750}, {"name": "Kyle", "pool": 650}]
        assert (
            client.post(
                "/v1/matches",
                json={"ruleset": "mayhem-40k", "players": [{"name": "John"}, {"name": "Kyle"}], "points": 1000},
            ).status_code
            == 201
        )
        receipt = client.post("/v1/resolve/bid", json={"ruleset": "mayhem-40k", "input": {"players": players}})
    (empty / "receipt.json").write_bytes(receipt.content)
    assert '"valid": true' in run("-m", "umpire", "verify", "receipt.json", "--json", **there).stdout
