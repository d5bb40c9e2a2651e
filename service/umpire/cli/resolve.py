"""`umpire resolve`."""

import typer

from umpire.cli.console import say_json
from umpire.cli.options import AsJson, Data
from umpire.cli.request import Faces, Fields, InputText, OperationName, RulesetName, Seed, dice_request, request_body
from umpire.cli.results import show_resolution
from umpire.facade import load_referee


def resolve(
    operation: OperationName,
    fields: Fields = None,
    ruleset: RulesetName = None,
    input: InputText = None,
    faces: Faces = None,
    seed: Seed = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Play an operation and show its working. With --json the output is a receipt."""
    referee = load_referee(data or ())
    body = request_body(referee, operation, ruleset, input, fields) | {"dice": dice_request(faces, seed)}
    receipt = referee.resolve(operation, body)
    (say_json if as_json else show_resolution)(receipt)
    raise typer.Exit(1 if receipt["violations"] or (receipt["outcome"] or {}).get("legal") is False else 0)
