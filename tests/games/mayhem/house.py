"""A house ruleset on top of Mayhem 40k."""

import json

from umpire.facade import load_referee

PROVENANCE = {"origin": "HOUSE_RULE", "document": "Club rules", "section": "Mayhem"}


def house(folder, **records):
    """A function that resolves an operation under Mayhem 40k with these records added, replaced or patched."""
    root = folder / "club" / "1.0.0"
    root.mkdir(parents=True)
    manifest = {"id": "club", "version": "1.0.0", "name": "Club", "summary": "Ours.", "extends": ["mayhem-40k@1.0.0"]}
    (root / "ruleset.json").write_text(json.dumps(manifest))
    common = {"name": "House rule", "summary": "Ours.", "provenance": PROVENANCE}
    written = {
        kind: each if kind == "patches" else [common | record for record in each] for kind, each in records.items()
    }
    (root / "records.json").write_text(json.dumps(written))
    referee = load_referee([folder])

    def resolve(operation, input, faces=()):
        return referee.resolve(operation, {"ruleset": "club", "input": input, "dice": {"faces": list(faces)}})

    return resolve


def stratagem(id, *effects, **fields):
    moment = {"timing": "DURING_PHASE", "phase": "ANY", "turn": "BOTH", "usage": "UNLIMITED"}
    return {"id": id, **moment, "effects": list(effects), **fields}
