"""A client that knows no rule: it takes offers at random, and fills them in from their own options and bounds."""

from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field

from tests.matches.playing import ANN, BOB, Match, Refused
from umpire.wire.errors import UmpireError

# What would end the game or take it back, and so tells nothing of the rules.
_ASIDES = {"concede", "propose-end", "propose-undo", "propose-correction", "add-entropy", "roll", "decline"}


def filled(offer, chance, optional=0.0):
    """The offer's input with each required field, and by that chance each other one that has options."""
    input = deepcopy(offer["input"])
    for each in offer["fields"]:
        if each["required"] or (each["options"] and chance.random() < optional):
            value = chance.choice(each["options"]) if each["options"] else each["minimum"]
            *path, name = each["pointer"].split("/")[1:]
            place = input
            for step in path:
                place = place[int(step)] if step.isdigit() else place.setdefault(step, {})
            place[name] = [value] if each.get("isList") else value
    return input


def can_be_filled(offer):
    return all(each["options"] or each["minimum"] is not None for each in offer["fields"] if each["required"])


@dataclass
class Game:
    match: Match
    taken: Counter = field(default_factory=Counter)
    refused: list = field(default_factory=list)
    """Each operation with its input and the reason."""
    steps: list = field(default_factory=list)


def play(ruleset, armies, chance, *, extras=0.0, most=3000):
    """A guided game to its end. By the chance `extras`, the client also takes what is merely allowed."""
    game = Game(Match(ruleset, real_dice=False, points=2000, entropy=(str(chance.random()), ""), guided=True))
    match = game.match
    for player, army in zip((ANN, BOB), armies, strict=True):
        match.send(player, "register-army", {"army": army})
    while not match.result and game.taken.total() < most and len(game.refused) < 50:
        states = {player: match.state(player) for player in (ANN, BOB)}
        offers = [(player, offer) for player, state in states.items() for offer in state["offers"]]
        expected = [(player, offer) for player, offer in offers if offer["expected"]]
        step = states[ANN]["step"]
        assert set(step["players"]) <= {player for player, _ in expected} != set(), step
        assert [offer for _, offer in expected if not can_be_filled(offer)] == []
        game.steps += [step["id"]] * (game.steps[-1:] != [step["id"]])
        others = [each for each in offers if each[1]["operation"] not in _ASIDES and can_be_filled(each[1])]
        # A player acts with several units before ending the phase.
        busy = [each for each in expected if each[1]["operation"] != "end-phase"]
        pool = others if chance.random() < extras else busy if busy and chance.random() < 0.7 else expected
        player, offer = chance.choice(pool)
        _send(game, player, offer["operation"], filled(offer, chance, extras))
    return game


def _send(game, player, operation, input):
    game.taken[operation] += 1
    try:
        game.match.send(player, operation, input)
    except Refused as refusal:
        game.refused.append((operation, input, refusal.resolution["violations"][0]["message"]))
    except UmpireError as error:
        game.refused.append((operation, input, str(error.errors or error.detail)))
