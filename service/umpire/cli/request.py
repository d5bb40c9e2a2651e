"""A request to an operation, as it is typed on the command line."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from umpire.cli.options import read_file
from umpire.engine.referee import Referee
from umpire.wire.documents import Json, JsonObject, read_json
from umpire.wire.errors import Malformed, Unreadable, quoted

MAX_INPUT = 4_000_000

OperationName = Annotated[str, typer.Argument(metavar="OPERATION", help="One of those that `umpire operations` lists.")]
Fields = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[FIELD=VALUE]...", help="Input fields, such as turn=5 or target.save=3. A value may be JSON."
    ),
]
RulesetName = Annotated[
    str | None,
    typer.Option("--ruleset", "-r", help="An id, or id@version. Needed where more than one game offers the operation."),
]
InputText = Annotated[
    str | None, typer.Option("--input", "-i", help="The input as JSON, or a file that holds it (- for standard input).")
]
Faces = Annotated[str | None, typer.Option(help="The dice that were rolled on the table, as 3,4.")]
Seed = Annotated[str | None, typer.Option(help="Any text. The same seed gives the same dice.")]


def request_body(
    referee: Referee, operation: str, ruleset: str | None, input: str | None, fields: Sequence[str] | None
) -> JsonObject:
    document = _read_input(input)
    for field in fields or ():
        _set(document, field)
    return {"ruleset": ruleset or _only_game(referee, operation), "input": document}


def dice_request(faces: str | None, seed: str | None) -> JsonObject:
    if faces is None:
        return {"seed": seed}
    words = re.findall(r"[^\s,\[\]]+", faces)
    for word in words:
        if not re.fullmatch(r"[0-9]{1,9}", word):
            raise Malformed.at("--faces", "WRONG_TYPE", f"{quoted(word)} is not a face. Give numbers, as in 3,4.")
    return {"seed": seed, "faces": list(map(int, words))}


def _only_game(referee: Referee, name: str) -> str:
    """The ruleset to play when none is named: the one that offers the operation and that no other builds on."""
    operation = referee.operation(name)
    offering = [ruleset for ruleset in referee.library.newest.values() if operation.offered_by(ruleset)]
    bases = {id for ruleset in offering for id in ruleset.lineage if id != ruleset.id}
    games = sorted({ruleset.id for ruleset in offering} - bases)
    if len(games) != 1:
        raise Malformed.at("--ruleset", "MISSING_FIELD", f"Say which rules to play {name} by: {' or '.join(games)}.")
    return games[0]


def _read_input(input: str | None) -> JsonObject:
    if input is None:
        return {}
    inline = input.lstrip().startswith(("{", "["))
    document = read_json(input if inline else read_file(Path(input.removeprefix("@")), MAX_INPUT))
    if not isinstance(document, dict):
        raise Malformed.at("--input", "WRONG_TYPE", "The input should be a JSON object.")
    return document


def _set(document: JsonObject, field: str) -> None:
    path, equals, value = field.partition("=")
    if not equals:
        raise Malformed.at("", "WRONG_TYPE", f"{quoted(field)} is not FIELD=VALUE. A whole input goes after --input.")
    *parents, name = path.split(".")
    for parent in parents:
        document = document.setdefault(parent, {})
        if not isinstance(document, dict):
            raise Malformed.at("", "WRONG_TYPE", f"{quoted(parent)} has no fields, so {quoted(path)} cannot be set.")
    document[name] = _value(value)


def _value(text: str) -> Json:
    try:
        return read_json(text)
    except Unreadable:
        if text.lstrip().startswith(("{", "[")):
            raise
        return text
