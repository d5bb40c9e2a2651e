import subprocess
import sys
from random import Random

import pytest

from tests.api.matches.seats import post, seated
from tests.matches.following import choose, throw
from tests.serving import environment
from tests.support import COC, MAYHEM


def umpire_verify(path):
    return subprocess.run([sys.executable, "-m", "umpire", "verify", path], env=environment(), capture_output=True)


@pytest.mark.parametrize(("ruleset", "ending"), [(MAYHEM, "LAST_TURN"), (COC, "ROUTED")])
def test_two_clients_play_a_whole_game_whose_export_verifies_offline(server_url, tmp_path, ruleset, ending):
    # With real dice that are seeded here, the game is the same on every run.
    chance = Random(1)
    with seated(server_url, ruleset=ruleset, dice="TABLE", points=500) as seats:
        for _ in range(3000):
            seat = chance.choice(seats)
            state = seat.state()
            if state["result"]:
                break
            if thrown := throw(state, chance):
                player, operation, faces = thrown
                seats[player == "Bob"].act(operation, dice={"faces": faces})
            elif chosen := choose(state, chance):
                seat.act(*chosen)
        export = seats[1].get("export")

    assert state["result"]["ending"] == ending
    assert {event["player"] for event in export.json()["events"]} == {"Ann", "Bob"}
    assert export.json()["digest"] == state["digest"]
    assert post(f"{server_url}/v1/verify", export.json()).json()["valid"]
    path = tmp_path / "match.json"
    path.write_bytes(export.content)
    assert umpire_verify(path).returncode == 0
    path.write_text(export.text.replace('"player":"Ann"', '"player":"Bob"', 1))
    assert umpire_verify(path).returncode == 1


def test_a_client_that_knows_nothing_of_offers_plays_mayhem_with_the_servers_dice(server_url, tmp_path):
    with seated(server_url, points=500) as (ann, bob):
        seats = {"Ann": ann, "Bob": bob}
        outcome = ann.act("bid")["resolution"]["outcome"]
        for stratagem in ("recon", "minefields"):
            name = outcome["next"]["player"]
            nomination = {"player": name, "type": "NOMINATE", "stratagem": stratagem}
            outcome = seats[name].act("bid", {"actions": [nomination]})["resolution"]["outcome"]
        assert outcome["complete"]
        chooser = "Ann" if ann.act("first-turn")["resolution"]["pending"]["side"] == "ACTING" else "Bob"
        seats[chooser].act("first-turn", {"winnerGoesSecond": False})
        while ann.act("game-length")["waitingFor"] and bob.act("game-length")["resolution"]["outcome"]["continues"]:
            pass
        (path := tmp_path / "match.json").write_bytes(bob.get("export").content)
        receipts = [event["resolution"] for event in bob.get("events").json()["items"] if event["resolution"]]
    assert umpire_verify(path).returncode == 0
    assert all(post(f"{server_url}/v1/verify", receipt).json()["valid"] for receipt in receipts)
