from copy import deepcopy

import pytest

from tests.matches.playing import ANN, BOB, SEED, Match
from tests.support import MAYHEM, referee
from umpire.engine.receipt import hashed_part
from umpire.matches import dice
from umpire.matches.log import event_digest
from umpire.matches.verifying import verify
from umpire.wire.documents import digest

PROSE = ("text", "purpose", "message")


def played(real_dice=False):
    match = Match(MAYHEM, real_dice=real_dice, points=500)
    match.send(BOB, "budget", {"formationCosts": [250]})
    match.send(ANN, "bid", faces=[6, 1] if real_dice else None)
    match.send(ANN, "bid", {"actions": [{"type": "NOMINATE", "stratagem": "demolition"}]})
    match.send(ANN, "note-secret", {"stratagem": "demolition", "terrain": "The chapel", "turn": 3})
    match.send(BOB, "roll", {"expression": "3d6"}, [1, 2, 3] if real_dice else None)
    return match


@pytest.fixture(scope="module")
def original():
    return played().export()


@pytest.fixture
def export(original):
    return deepcopy(original)


def problem(export):
    [first] = verify(referee(), export)["problems"]
    return first["code"], first["pointer"]


def rehashed(export):
    """What a careful forger would do."""
    previous = digest(export["match"])
    for sequence, event in enumerate(export["events"], 1):
        if event["resolution"]:
            event["resolution"]["digest"] = digest(hashed_part(event["resolution"]))
        event |= {"sequence": sequence, "previous": previous}
        previous = event["digest"] = event_digest(event)
    return export | {"digest": previous}


def places(part, path=()):
    items = part.items() if isinstance(part, dict) else enumerate(part) if isinstance(part, list) else ()
    for key, value in items:
        yield (*path, key), value
        yield from places(value, (*path, key))


def edited(export, path, change):
    copy = place = deepcopy(export)
    for key in path[:-1]:
        place = place[key]
    change(place, path[-1])
    return copy


def other(value):
    if isinstance(value, dict):
        return value | {"more": 1}
    if isinstance(value, list):
        return [*value, value[-1] if value else 1]
    return not value if isinstance(value, bool) else value + type(value)(1) if value is not None else 0


@pytest.mark.parametrize("real_dice", [False, True])
def test_any_edit_but_of_prose_is_caught(real_dice):
    export = played(real_dice).export()
    assert verify(referee(), export)["valid"]
    assert not verify(referee(), other(export))["valid"]
    # The auction's later events repeat the shapes of its first, at length.
    for path, value in places(export):
        if "unsold" in path[:-1] or path[:3] == ("events", 2, "resolution"):
            continue
        changed = edited(export, path, lambda place, key, value=value: place.__setitem__(key, other(value)))
        assert verify(referee(), changed)["valid"] == (path[-1] in PROSE), path
        if path[-1] not in PROSE:
            assert not verify(referee(), edited(export, path, lambda place, key: place.pop(key)))["valid"], path


def test_a_better_die_is_caught_though_its_receipt_and_the_chain_hold(export):
    request = {"ruleset": MAYHEM, "input": {"expression": "3d6"}}
    faces = [face % 6 + 1 for face in export["events"][4]["faces"]]
    export["events"][4] |= {
        "faces": faces,
        "resolution": referee().resolve("roll", request | {"dice": {"faces": faces}}),
    }
    assert problem(rehashed(export)) == ("REPLAY_DIFFERS", "/events/4/faces/0")


def test_an_event_out_of_its_order_is_caught_though_the_chain_holds():
    export = played(real_dice=True).export()
    export["events"].insert(2, export["events"].pop(3))
    assert problem(rehashed(export)) == ("ILLEGAL_EVENT", "/events/2")


def test_another_seed_is_caught(export):
    export["seed"] = SEED + "!"
    assert problem(export) == ("WRONG_SEED", "/seed")
    export["match"]["seedCommitment"] = dice.commitment(export["seed"])
    assert problem(rehashed(export))[0] == "REPLAY_DIFFERS"


def test_a_secret_that_was_changed_afterwards_is_caught(export):
    export["events"][3]["secret"]["turn"] = 1
    assert problem(export) == ("REPLAY_DIFFERS", "/events/3/commitment")


def test_a_log_that_is_cut_short_or_runs_on_is_caught(export):
    events = export["events"]
    assert problem(rehashed(export | {"events": events[:-1]})) == ("CUT_SHORT", "/events")
    assert problem(rehashed(export | {"events": [*events, deepcopy(events[4])]})) == ("MATCH_FINISHED", "/events/6")


def test_a_match_that_has_not_ended_is_not_vouched_for():
    match = played()
    assert problem(match.exported(BOB)) == ("UNFINISHED", "/seed")


def test_an_export_of_a_later_format_or_of_other_rules_says_so(export):
    assert problem(export | {"format": 2}) == ("UNKNOWN_FORMAT", "/format")
    export["match"]["ruleset"]["version"] = "9.0.0"
    assert problem(export) == ("RULESET_NOT_LOADED", "/match/ruleset")
