"""A player who knows no rule, and does only what the state offers."""

from copy import deepcopy

from tests.matches.armies import ARMY, SHOT

_FIGHTERS = {"groups": [{"models": 3, "weaponSkill": 4, "strength": 4, "toughness": 4}]}
_LISTS = ("/stratagems", "/inForce", "/unitIds", "/targetUnitIds")
# What such a player reads off the table, by the field's name.
_TABLE = SHOT | {
    "army": ARMY,
    "attacker": _FIGHTERS,
    "defender": _FIGHTERS,
    "cost": 1,
    "dice": 1,
    "expression": "2d6",
    "leadership": 7,
    "markers": [{}],
    "method": "JUMP_OFF_POINT",
    "morale": 9,
    "overwatch": "ON_WATCH",
    "rate": "NORMAL",
    "setback": "SQUAD_BREAKS",
    "tableDepth": 48,
    "tableWidth": 72,
    "targets": [{"toughness": 4, "zone": "ENEMY"}],
    "terrain": "The chapel",
    "turn": 2,
}


def throw(state, chance):
    """With real dice, the player, operation and faces of the throw that is awaited, if one is."""
    for pause in state["paused"]:
        if count := pause["pending"]["count"]:
            faces = [chance.randint(1, pause["pending"]["sides"]) for _ in range(count)]
            return pause["waitingFor"], pause["operation"], faces
    return None


def choose(state, chance):
    """An operation and its input, or None if the seat has nothing to do that it can fill in."""
    offers = [offer for offer in state["offers"] if _wanted(offer, chance)]
    chance.shuffle(offers)
    for offer in offers:
        fields = [field for field in offer["fields"] if field["required"] or field["pointer"] == "/stratagems"]
        values = {field["pointer"]: _value(field, state, chance) for field in fields}
        if None not in values.values():
            input = deepcopy(offer["input"])
            for pointer, value in values.items():
                *path, name = pointer.split("/")[1:]
                place = input
                for step in path:
                    place = place[int(step) if step.isdigit() else step]
                place[name] = value
            return offer["operation"], input
    return None


def _wanted(offer, chance):
    name = offer["operation"]
    if name in ("concede", "propose-end", "propose-correction"):
        return False
    if name == "propose-undo":
        return chance.random() < 0.05
    if name in ("register-army", "note-secret"):
        return True
    return chance.random() < (0.9 if offer["expected"] else 0.6 if offer["input"] else 0.1)


def _value(field, state, chance):
    if field["options"]:
        option = chance.choice(field["options"])
        return [option] if field["pointer"] in _LISTS else option
    if field["minimum"] and field["pointer"][1:] not in _TABLE:
        return chance.randint(field["minimum"], field["maximum"])
    if field["pointer"] == "/orders/0/unit":
        return f"Unit {state['sequence']}"
    return _TABLE.get(field["pointer"][1:])
