"""Calling for `automatic-hits`. It stands apart since that operation's own code calls for Leadership tests."""

from umpire.engine.documents import Due, Side
from umpire.rulebook.rules import Rule


def hits_due(rule: Rule, side: Side, hits: int | None = None) -> Due:
    input = {"rule": rule.id} | ({} if hits is None else {"hits": hits})
    return Due(operation="automatic-hits", side=side, rule=rule.ref, input=input)
