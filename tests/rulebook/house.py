"""Writing house rules in tests."""

import json

BASE = "mayhem-40k@1.0.0"
RULE = {"id": "tea-break", "name": "Tea break", "summary": "Play stops for tea.", "numbers": {"minutes": 10}}
STRATAGEM = {
    "id": "long-night",
    "name": "Long Night",
    "summary": "The game-length die gets +2.",
    "timing": "DURING_PHASE",
    "phase": "END_OF_TURN",
    "turn": "BOTH",
    "usage": "UNLIMITED",
    "effects": [{"type": "MODIFY", "units": "BOTH", "value": "GAME_LENGTH_ROLL", "add": 2}],
}


def rows(*spans):
    return [{"min": low, "max": high, "result": "ROW", "summary": "A row."} for low, high in spans]


def table(*spans, roll=None):
    return {"id": "weather", "name": "Weather", "summary": "The sky.", "by": "D6", "roll": roll, "rows": rows(*spans)}


def harder_game_length(needed=4):
    """A patch after which every turn from the fourth needs the same roll."""
    early, late = rows((None, 3), (4, None))
    return {"id": "game-length", "rows": [early, late | {"numbers": {"needed": needed}}]}


def write(folder, id="club", version="1.0.0", extends=(BASE,), *, files=None, **records):
    """A ruleset in a folder of its own under `folder`, with the given lists in its rules.json."""
    folder = folder / f"{id}-{version}"
    manifest = {"id": id, "version": version, "name": "The club", "summary": "Ours.", "extends": list(extends)}
    for name, content in ({"ruleset.json": manifest, "rules.json": records} | (files or {})).items():
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder
