"""A client that openapi-python-client generates."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.serving import environment
from tests.support import ROOT

pytestmark = pytest.mark.conformance

PROGRAM = """
import sys

from umpire_client import AuthenticatedClient, Client, models
from umpire_client.api.matches import create_match, join_match, resolve_in_match, resolve_roll_in_match
from umpire_client.api.resolving import resolve_roll

client = Client(sys.argv[1], raise_on_unexpected_status=True)
dice = models.DiceRequest(faces=[3, 4])
request = models.RollResolveRequest(ruleset="mayhem-40k", input_=models.RollInput(expression="2d6"), dice=dice)
print(resolve_roll.sync(client=client, body=request).outcome.total)

players = [models.MatchPlayer(name=name) for name in ("Ann", "Bob")]
new = models.NewMatch(ruleset="mayhem-40k", players=players, points=1000, dice=models.MatchDice.TABLE)
match = create_match.sync(client=client, body=new)
join_match.sync(match.id, client=client, body=models.JoinRequest(invitation=match.invitation))
seat = AuthenticatedClient(sys.argv[1], token=match.seat.token)
action = models.ActionRequest.from_dict({"input": {"expression": "d6"}, "dice": {"faces": [5]}})
event = resolve_in_match.sync(match.id, "roll", client=seat, body=action)
print(event.player, event.resolution.outcome["total"])
typed = models.RollActionRequest.from_dict({"input": {"expression": "2d6"}, "dice": {"faces": [2, 6]}})
print(resolve_roll_in_match.sync(match.id, client=seat, body=typed).resolution.outcome.total)
"""


def test_it_is_generated_with_no_warning_and_plays_a_roll_and_a_match_action(server_url, tmp_path):
    programs = Path(sys.executable).parent
    env = environment(PATH=f"{programs}{os.pathsep}{os.environ['PATH']}")  # It formats its output with ruff.
    generate = [programs / "openapi-python-client", "generate", "--path", ROOT / "openapi/openapi.json"]
    done = subprocess.run([*generate, "--fail-on-warning"], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    played = [sys.executable, "-c", PROGRAM, server_url]
    assert subprocess.check_output(played, cwd=tmp_path / "umpire-client", env=env, text=True) == "7\nAnn 5\n8\n"
