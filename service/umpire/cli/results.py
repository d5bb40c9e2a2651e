"""Resolutions and odds as a person reads them."""

import json
from collections.abc import Iterable
from fractions import Fraction

from umpire.cli.console import say
from umpire.wire.documents import Json, JsonObject

_BAR_WIDTH = 30
_RAREST_SHOWN = Fraction(1, 10_000)


def show_trail(steps: Iterable[JsonObject]) -> None:
    for number, step in enumerate(steps, 1):
        say(f"{number:3}. {step['text']}  [{step['rule']}]", "dim" if step["kind"] == "NOT_APPLIED" else "")


def show_resolution(receipt: JsonObject) -> None:
    show_trail(receipt["trail"])
    say(receipt["status"], "bold red" if receipt["violations"] else "bold")
    for name, value in (receipt["outcome"] or {}).items():
        _show_field(name, value)
    _show_violations(receipt)
    if pending := receipt["pending"]:
        _show_pending(pending)
    if receipt["dice"]["seed"] is not None and receipt["dice"]["faces"]:
        say(f"  seed: {receipt['dice']['seed']}", "dim")


def show_odds(odds: JsonObject) -> None:
    if odds["violations"]:
        say("ILLEGAL", "bold red")
        _show_violations(odds)
    for measure in odds["measures"]:
        if len(measure["chances"]) > 1:
            _show_chart(measure)
    if certain := [measure for measure in odds["measures"] if len(measure["chances"]) == 1]:
        say("Certain: " + ", ".join(f"{measure['name']} {measure['chances'][0]['value']}" for measure in certain))
    if odds["notApplied"]:
        say(f"Not applied, so these odds may be off: {', '.join(odds['notApplied'])}", "yellow")


def _show_field(name: str, value: Json) -> None:
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        say(f"  {name}:")
        for item in value:
            say(f"    {_brief(item)}")
    else:
        say(f"  {name}: {_brief(value)}")


def _brief(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _show_violations(answer: JsonObject) -> None:
    for violation in answer["violations"]:
        say(f"  {violation['path']}: {violation['message']}  [{violation['rule']}]")


def _show_pending(pending: JsonObject) -> None:
    if pending["field"]:
        options = " or ".join(map(_brief, pending["options"]))
        say(f"  {pending['purpose']} Run this again with the same dice and {pending['field']}={options}.")
    else:
        dice = f"{pending['count']}D{pending['sides']}"
        say(f"  {pending['purpose']}: roll {dice}, and run this again with them added to --faces.")


def _show_chart(measure: JsonObject) -> None:
    say(f"{measure['name']} (mean {measure['mean']:.2f})", "bold")
    say(f"{'value':>8} {'chance':>8} {'at least':>9}", "dim")
    tallest = max(chance["probability"] for chance in measure["chances"])
    at_least, hidden = Fraction(1), 0
    for chance in measure["chances"]:
        exact = Fraction(chance["fraction"])
        if exact >= min(_RAREST_SHOWN, Fraction(tallest) / 2):
            bar = "█" * round(_BAR_WIDTH * chance["probability"] / tallest)
            say(f"{chance['value']:>8} {chance['probability']:>8.2%} {float(at_least):>9.2%}  {bar}".rstrip())
        else:
            hidden += 1
        at_least -= exact
    if hidden:
        say(f"  Values left out as rarer than {float(_RAREST_SHOWN):.2%}: {hidden}. --json has them all.", "dim")
    say()
