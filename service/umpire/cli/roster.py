from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from umpire.cli.army_sheet import show_sheet
from umpire.cli.console import say, say_json, say_table
from umpire.cli.options import AsJson, Data, read_file
from umpire.cli.request import request_body
from umpire.facade import load_referee
from umpire.games.wh40k.army import Army, ArmyUnit, Role
from umpire.rosters.importing import import_roster
from umpire.rosters.limits import MAX_UPLOAD
from umpire.wire.documents import JsonObject

_RULE_LISTS = {"played": "played", "reminders": "reminder", "unknown": "unknown"}


def roster(
    file: Annotated[Path, typer.Argument(help="A .ros, .rosz or JSON file (- for standard input).")],
    ruleset: Annotated[str, typer.Option("--ruleset", "-r", help="An id, or id@version.")] = "coc-40k",
    points: Annotated[int | None, typer.Option(help="The agreed points. By default, the roster's limit.")] = None,
    input: Annotated[
        str | None,
        typer.Option("--input", "-i", help="More input for check-army, such as corrections: JSON, or a file of it."),
    ] = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Import a roster, check it, and print its reference sheet. With --json the output is the army."""
    referee = load_referee(data or ())
    rules = referee.library.ruleset(ruleset)
    army = import_roster(read_file(file, MAX_UPLOAD), rules)
    body = request_body(referee, "check-army", ruleset, input, [] if points is None else [f"points={points}"])
    body["input"]["army"] = army.as_json(defaults=False)
    check = referee.resolve("check-army", body)
    if as_json:
        say_json(army.as_json())
    else:
        names = army.unit_names()
        _show_army(army, names)
        if referee.operation("convert-army").offered_by(rules):
            stated = {name: value for name, value in body["input"].items() if name in ("army", "corrections")}
            show_sheet(referee.resolve("convert-army", body | {"input": stated})["outcome"], names)
        _show_rules(army, check["outcome"].get("rules", ()), names)
        _show_check(check)
    raise typer.Exit(0 if check["outcome"]["legal"] else 1)


def _show_army(army: Army, names: dict[str, str]) -> None:
    rows = ((names[unit.id], _role(unit), unit.models, f"{unit.points:.10g}") for unit in army.units)
    say_table(("Unit", "Role", "Models", "Points"), rows, army.name)
    for unit_id, warnings in groupby(army.warnings, lambda warning: warning.unit_id):
        say(f"Warnings for {names.get(unit_id or '', 'the roster')}", "bold")
        for warning in warnings:
            say(f"  {warning.message.removeprefix(f'{warning.unit}: ')}")
    if army.warnings:
        say()


def _role(unit: ArmyUnit) -> str:
    return unit.role.printed + " (no slot)" * bool(unit.parent_id and unit.role is not Role.DEDICATED_TRANSPORT)


def _show_rules(army: Army, coverage: Sequence[JsonObject], names: dict[str, str]) -> None:
    rows: list[tuple[str, ...]] = []
    for unit, rules in zip(army.units, coverage, strict=False):
        lists = [(label, rules[key]) for key, label in _RULE_LISTS.items()] + [("other wargear", unit.other_wargear)]
        listed = [(label, ", ".join(found)) for label, found in lists if found]
        rows += ((names[unit.id] * (not place), *row) for place, row in enumerate(listed))
    if rows:
        say_table(("Unit", "Status", "Rules"), rows, "Special rules")
        say("Dice and odds apply only the rules that are played. The others are for you to apply.", "dim")
        say()


def _show_check(check: JsonObject) -> None:
    outcome, trail = check["outcome"], check["trail"]
    if outcome["findings"]:
        rows = ((each["severity"].lower(), each["message"], each["rule"]) for each in outcome["findings"])
        say_table(("Severity", "Finding", "Rule"), rows, "Findings")
    for step in trail:
        if step["kind"] == "NOT_CHECKED":
            say(step["text"], "dim")
    limit = "" if outcome["pointsLimit"] is None else f" of {outcome['pointsLimit']}"
    pool = "" if outcome["pool"] is None else f", with {outcome['pool']} left to bid"
    verdict, style = ("Legal", "bold") if outcome["legal"] else ("Illegal", "bold red")
    say(f"{verdict} in {check['ruleset']['id']}: {outcome['points']}{limit} points{pool}.", style)
