"""`umpire diff`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from umpire.analysis.changed_attacks import ChangedAttacks, most_changed
from umpire.authoring.diff import compare
from umpire.authoring.json_changes import Change
from umpire.authoring.lint import draft_referee
from umpire.cli.console import say, say_json, say_table, with_progress
from umpire.cli.options import AsJson, Data, read_roster
from umpire.engine.referee import Referee
from umpire.facade import load_referee
from umpire.rulebook.folders import MANIFEST, Layer, find_rulesets, read_layer
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed, Unreadable

_HELP = "A ruleset's id, with @version to pin it, or its folder."
_ROSTERS = "Two rosters whose attacks on each other are compared, or one against the standard targets."
_MOST_SHOWN = 10
_FIGURES = {
    "pointsDestroyed": "points destroyed",
    "pointsLost": "points lost",
    "wounds": "wounds",
    "shock": "shock",
    "winChance": "chance to win",
    "casualties": "casualties",
    "destroyChance": "chance to destroy",
}
_MARKS = {"ADDED": ("+", "green"), "REMOVED": ("-", "red"), "CHANGED": ("~", "yellow")}

Check = Annotated[bool, typer.Option("--check", help="Exit 1 if play changes.")]


def diff(
    before: Annotated[str, typer.Argument(metavar="A", help=_HELP)],
    after: Annotated[str, typer.Argument(metavar="B", help=_HELP)],
    rosters: Annotated[list[Path] | None, typer.Argument(metavar="[ROSTER [ROSTER]]", help=_ROSTERS)] = None,
    data: Data = None,
    as_json: AsJson = False,
    check: Check = False,
) -> None:
    """List the records that differ between two rulesets, and then what changes in play."""
    if rosters and len(rosters) > 2:
        raise Malformed.at("", "TOO_LONG", f"Give one roster or two, not {len(rosters)}.")
    loaded = load_referee(data or ())
    old, new = (_load_ruleset(name, other, loaded, data or []) for name, other in ((before, after), (after, before)))
    found = compare(loaded, old, new)
    if rosters:
        attacks = ChangedAttacks(loaded, old, new, [read_roster(file, new) for file in rosters])
        found["matchUps"] = most_changed(with_progress(attacks, len(attacks), "Comparing"))
    if as_json:
        say_json(found)
    else:
        _show_records(found)
        _show_play(found)
        if rosters:
            _show_match_ups(found["matchUps"], len(attacks))
    raise typer.Exit(1 if check and (found["changesPlay"] or found.get("matchUps")) else 0)


def _is_folder(name: str) -> bool:
    """A bare word is an id, unless a ruleset's own folder has that name."""
    return Path(name).name != name or (len(name) < 200 and (Path(name) / MANIFEST).is_file())


def _load_ruleset(name: str, other: str, loaded: Referee, data: list[Path]) -> Ruleset:
    """A folder is loaded by itself, so that it never changes what the other side's name means."""
    if not _is_folder(name):
        return loaded.library.ruleset(name)
    layer, folders = _only_layer(Path(name)), [*data, Path(name)]
    if layer.manifest and _is_folder(other) and _only_layer(Path(other)).pinned in layer.manifest.extends:
        folders.append(Path(other))
    referee, failing_examples = draft_referee(folders)
    if failing_examples:
        say(f"umpire: some examples in {name} do not hold. `umpire lint` lists them.", "yellow", stderr=True)
    return referee.library.ruleset(layer.pinned)


def _only_layer(folder: Path) -> Layer:
    layers = [read_layer(manifest, [], ()) for manifest in find_rulesets(folder)]
    if len(layers) > 1:
        names = ", ".join(layer.pinned for layer in layers)
        raise Unreadable("SEVERAL_RULESETS", f"{folder} holds {names}. Name one, or the folder of one.")
    return layers[0]


def _show_records(found: JsonObject) -> None:
    names = [f"{found[side]['id']}@{found[side]['version']}" for side in ("before", "after")]
    say(f"Records, from {names[0]} to {names[1]}" + ("" if found["records"] else ": no change"), "bold")
    for record in found["records"]:
        mark, colour = _MARKS[record["change"]]
        say(f"  {mark} {record['id']} ({record['name']})", colour)
        for field in record["fields"]:
            if not field["prose"]:
                say(f"      {field['pointer'][1:]} {Change(field['pointer'], field['before'], field['after']).words}")
        if reworded := dict.fromkeys(each["pointer"].split("/")[1] for each in record["fields"] if each["prose"]):
            say(f"      reworded: {', '.join(reworded)}", "dim")


def _show_play(found: JsonObject) -> None:
    say("In play" + ("" if found["play"] else ": no example comes out differently"), "bold")
    for change in found["play"]:
        say(f"  {change['operation']} {json.dumps(change['input'], ensure_ascii=False)}")
        for each in (*change["odds"], *change["outcomes"]):
            say(f"      {each['text']}")
    if found["untried"]:
        say(f"These have no example, so they may change more: {', '.join(found['untried'])}", "yellow")


def _show_match_ups(changed: list[JsonObject], total: int) -> None:
    say(f"Match-ups: {len(changed) or 'none'} of {total} change", "bold")
    if changed:
        rows = (
            (each["attacker"], each["target"], each["operation"], _difference(each)) for each in changed[:_MOST_SHOWN]
        )
        say_table(("Attacker", "Target", "Attack", "Change"), rows)
    if len(changed) > _MOST_SHOWN:
        say(f"These {_MOST_SHOWN} change most. --json has them all.", "dim")


def _difference(attack: JsonObject) -> str:
    """The points that differ or, if none do, the first other figure."""
    found: list[str] = []
    for name, words in _FIGURES.items():
        pair = attack["before"][name], attack["after"][name]
        if pair[0] != pair[1] and (name.startswith("points") or not found):
            found.append(f"{words} " + " to ".join("none" if each is None else f"{each:.2f}" for each in pair))
    return ", ".join(found)
