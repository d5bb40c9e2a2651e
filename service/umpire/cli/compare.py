"""`umpire compare`."""

from pathlib import Path
from typing import Annotated

import typer

from umpire.analysis.attacks import SHOOTING
from umpire.analysis.comparison import Matrix
from umpire.analysis.sheet import as_csv
from umpire.cli.console import say_json, with_progress
from umpire.cli.heat_map import Figure, show_heat_map
from umpire.cli.options import AsJson, Data, read_roster
from umpire.cli.output_files import output_file, write_to_stdout
from umpire.facade import load_referee
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed

_ROSTERS = "The attacker's roster, and then the defender's. With one, the targets are a dozen standard units."
_RULESET = "An id, or id@version. By default coc-40k, or mayhem-40k if a stratagem is named."
_SHOW = f"What the table shows: {', '.join(Figure)}."
_VARIANTS = "Variants, each shown beside the plain attack. Repeatable"
_SITUATION = "How the units stand"


def _situation(metavar: str, help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar=metavar, help=help, rich_help_panel=_SITUATION)
    return option


def _variant(flag: str, metavar: str, help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(flag, metavar=metavar, help=help, rich_help_panel=_VARIANTS)
    return option


def compare(
    files: Annotated[list[Path], typer.Argument(metavar="ROSTER [ROSTER]", help=_ROSTERS)],
    ruleset: Annotated[str | None, typer.Option("--ruleset", "-r", help=_RULESET)] = None,
    operation: Annotated[str, typer.Option("--operation", "-o", help="shooting or close-combat.")] = SHOOTING,
    show: Annotated[Figure, typer.Option(metavar="FIGURE", case_sensitive=False, help=_SHOW)] = Figure.POINTS,
    csv: Annotated[bool, typer.Option("--csv", help="Print a sheet, or write it to a FILE.csv that follows.")] = False,
    distance: Annotated[float | None, _situation("INCHES", "The distance to the target. By default 12.")] = None,
    movement: Annotated[str | None, _situation("RATE", "How the firer moved, such as normal.")] = None,
    cover: Annotated[str | None, _situation("KIND", "light, hard or bunker, in Chain of Command 40k.")] = None,
    cover_save: Annotated[int | None, _situation("2-6", "The target's cover save.")] = None,
    facing: Annotated[str | None, _situation("SIDE", "A vehicle's front, side or rear. By default its front.")] = None,
    models_covered: Annotated[int | None, _situation("N", "Models under a blast or template. By default 1.")] = None,
    no_charge: Annotated[
        bool, typer.Option("--no-charge", help="A later round of a close combat.", rich_help_panel=_SITUATION)
    ] = False,
    using: Annotated[list[str] | None, _variant("--with", "STRATAGEM", "The attacker uses it.")] = None,
    against: Annotated[list[str] | None, _variant("--against", "STRATAGEM", "The defender uses it.")] = None,
    under: Annotated[list[str] | None, _variant("--under", "RULESET", "Another ruleset is played.")] = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Show what every unit of one roster does to every unit of another."""
    sheet = files.pop() if csv and len(files) > 1 and files[-1].suffix.lower() == ".csv" else None
    if len(files) > 2:
        raise Malformed.at("", "TOO_LONG", f"Give one roster or two, not {len(files)}.")
    referee = load_referee(data or ())
    ruleset = ruleset or ("mayhem-40k" if using or against else "coc-40k")
    armies = [read_roster(file, referee.library.ruleset(ruleset)).as_json(defaults=False) for file in files]
    codes = {"movement": movement, "cover": cover, "facing": facing}
    body = {
        "ruleset": ruleset,
        **dict(zip(("attacker", "defender"), armies, strict=False)),
        "operation": operation.lower(),
        **{name: word.upper().replace("-", "_").replace(" ", "_") for name, word in codes.items() if word},
        "distance": distance,
        "coverSave": cover_save,
        "modelsCovered": models_covered,
        "charged": not no_charge,
        "variants": _variants(using or [], against or [], under or []),
    }
    matrix = Matrix.read(referee, body)
    answer = matrix.answer(with_progress(matrix, len(matrix), "Comparing"))
    if sheet:
        with output_file(sheet) as file:
            file.write(as_csv(answer))
    elif csv:
        write_to_stdout(as_csv(answer))
    elif as_json:
        say_json(answer)
    else:
        show_heat_map(answer, show, matrix.describe())


def _variants(using: list[str], against: list[str], under: list[str]) -> list[JsonObject]:
    return [
        {"name": "plain"},
        *({"name": f"with {name}", "stratagems": [name]} for name in dict.fromkeys(using)),
        *({"name": f"against {name}", "opponentStratagems": [name]} for name in dict.fromkeys(against)),
        *({"name": f"under {name}", "ruleset": name} for name in dict.fromkeys(under)),
    ]
