"""A made-up force for Chain of Command 40k. Every rifle has one shot, which hits on 3+ and wounds its like on 4+."""

from tests.matches.armies import ARMY, TANK
from tests.matches.playing import ANN, BOB, Match
from tests.matches.steps import give, order
from tests.support import COC

_CAPTAIN, _RIFLES, _ = ARMY["units"]
_TROOPER, _RIFLE = _RIFLES["statLines"][0], _RIFLES["weapons"][0]
_SQUAD = _RIFLES | {
    "id": "squad",
    "name": "Squad",
    "models": 10,
    "statLines": [
        _TROOPER | {"name": "Trooper", "count": 9},
        _TROOPER | {"name": "Sergeant", "count": 1, "leader": True, "weapons": ["Carbine"]},
    ],
    "weapons": [_RIFLE | {"count": 9}, _RIFLE | {"name": "Carbine", "count": 1}],
}
_CARRIER = TANK | {"id": "carrier", "name": "Carrier", "role": "DEDICATED_TRANSPORT", "parentId": "squad"}
FORCE = {
    "name": "Platoon",
    "units": [
        _CAPTAIN,
        _SQUAD,
        _CARRIER | {"capacity": 11},
        _RIFLES,
        _RIFLES | {"id": "jumpers", "name": "Jumpers", "role": "FAST_ATTACK", "specialRules": ["Deep Strike"]},
        _RIFLES | {"id": "rangers", "name": "Rangers", "role": "ELITES", "specialRules": ["Infiltrate"]},
        _CAPTAIN | {"id": "seer", "name": "Seer", "specialRules": ["Psyker (Mastery Level 2)"]},
    ],
}
NOTHING = [5, 5, 5, 5, 6]


def unguided(*deployed, army=FORCE):
    """Both sides have these units on the table."""
    match = Match(COC)
    for player in (ANN, BOB):
        match.send(player, "register-army", {"army": army})
        match.send(player, "starting-morale", faces=[1])
        for id in deployed:
            give(match, player, unitId=id, deployed=True)
    return match


def guided(*, reserves=(), army=FORCE, judge=None):
    """The patrol phase is about to begin. Ann has force morale 11, and Bob 8."""
    match = Match(COC, guided=True, judge=judge)
    match.send(ANN, "scenario", faces=[1])
    for player, face in ((ANN, 6), (BOB, 1)):
        match.send(player, "starting-morale", faces=[face])
    match.send(ANN, "support", {"expression": "1D6"}, [2])
    for player in (ANN, BOB):
        match.send(player, "register-army", {"army": army})
    for player in match.state()["step"]["players"] if match.state()["step"]["id"] == "reserves" else ():
        match.send(player, "declare-reserves", {"unitIds": list(reserves)})
    return match


def patrol(match):
    for player in (ANN, BOB) * 2:
        match.send(player, "patrol-move", {"distance": 12, "enemyDistance": 12})


def in_battle(*deployed, **more):
    """A guided game in which Ann is about to roll, and both sides have these units on the table."""
    match = guided(**more)
    patrol(match)
    for player in (ANN, BOB) * 3:
        match.send(player, "jump-off-point", {"markerDistance": 6})
    for player in (ANN, BOB):
        for id in deployed:
            give(match, player, unitId=id, deployed=True)
    return match


def phase(match, player, *orders):
    """Roll just the dice for these orders, each a unit and a face, and give them."""
    faces = [face for _, face in orders]
    match.send(player, "activation", faces=faces + NOTHING[len(faces) :])
    for unit, face in orders:
        match.send(
            player, "activation", order(unit, ("TEAM", "SQUAD", "JUNIOR_LEADER", "SENIOR_LEADER")[face - 1], face)
        )


def volley(unit, enemy, **more):
    return {"unitId": unit, "targetUnitId": enemy, "distance": 6} | more


def conditions(match, player, id):
    return [each["code"] for each in match.unit(player, id)["conditions"]]
