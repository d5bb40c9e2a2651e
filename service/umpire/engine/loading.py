"""A referee with the shipped rulesets and some folders of house rules, which are checked as they are loaded."""

from collections.abc import Iterable
from pathlib import Path

from umpire.engine.checks.examples import ExampleCheck
from umpire.engine.checks.records import unplayed_parts
from umpire.engine.game import Game
from umpire.engine.referee import Referee
from umpire.rulebook.faults import BadRulesets, Fault, errors, in_order
from umpire.rulebook.loader import LoadedFolders, read_rulesets


def load(games: Iterable[Game], folders: Iterable[Path]) -> Referee:
    """Raises BadRulesets with the errors that lint would report."""
    referee, faults = check(games, read_rulesets(folders))
    if errors(faults):
        raise BadRulesets(errors(faults))
    return referee


def check(games: Iterable[Game], loaded: LoadedFolders) -> tuple[Referee, list[Fault]]:
    """A referee with as much as can be played, and every fault. The shipped rulesets have their own tests."""
    games = list(games)
    referee = Referee(loaded.library(), games)
    checks = [ExampleCheck(referee, stack) for stack in loaded.stacks.values()]
    # What a base cannot play, nor can any ruleset built on it. The base comes first, and says it once.
    played = {(fault.place, fault.code): fault for each in reversed(checks) for fault in each.faults}
    faults = [*loaded.faults, *played.values()]
    for layer in loaded.layers:
        users = [stack for stack in loaded.stacks.values() if layer in stack.layers]
        faults += unplayed_parts(layer, users, referee) if users else []
    return Referee(loaded.library(each.ruleset for each in checks), games), in_order(faults)
