"""Steps that many tests of a match begin with."""

from tests.matches.playing import ANN, BOB


def bid(kind, **fields):
    return {"actions": [{"type": kind, **fields}]}


def buy(match, ann=(), bob=()):
    """An auction in which each has just the points for their own list, and passes on the other's."""
    for player, ids in ((ANN, ann), (BOB, bob)):
        match.send(player, "budget", {"formationCosts": [500 - 250 * len(ids)]})
    match.send(ANN, "bid", faces=[6, 1])
    for player, other, ids in ((ANN, BOB, ann), (BOB, ANN, bob)):
        for id in ids:
            if match.outcome(player, "bid", bid("NOMINATE", stratagem=id))["lot"]:
                match.send(other, "bid", bid("PASS"))


def begin(match):
    """Ann takes the first turn, and it is her movement phase."""
    match.send(ANN, "first-turn", {"winnerGoesSecond": False}, [6, 1, 1])
    match.send(ANN, "end-phase")
    match.send(BOB, "end-phase", {"agreed": True})


def both_end_the_turn(match):
    match.send(ANN, "game-length")
    match.send(BOB, "game-length")


def end_turn(match, player):
    while match.state()["activePlayer"] == player and match.state()["mayhem"]["phase"] != "END_OF_TURN":
        match.send(player, "end-phase")


def order(unit, kind, *dice, **more):
    return {"orders": [{"unit": unit, "kind": kind, "dice": list(dice), **more}]}


def give(match, player, **values):
    match.agree(player, "propose-correction", values)
