"""`umpire odds`."""

import typer

from umpire.cli.console import say_json
from umpire.cli.options import AsJson, Data
from umpire.cli.request import Fields, InputText, OperationName, RulesetName, request_body
from umpire.cli.results import show_odds
from umpire.facade import load_referee


def odds(
    operation: OperationName,
    fields: Fields = None,
    ruleset: RulesetName = None,
    input: InputText = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Chart the exact odds of an operation."""
    referee = load_referee(data or ())
    answer = referee.odds(operation, request_body(referee, operation, ruleset, input, fields))
    (say_json if as_json else show_odds)(answer)
    raise typer.Exit(1 if answer["violations"] else 0)
