"""The ways in which a procedure stops short of an outcome."""

from umpire.rulebook.record import Status
from umpire.wire.documents import JsonObject


class Stop(Exception):
    status: Status


class Illegal(Stop):
    """The rules forbid the request. The table holds the violations."""

    status = Status.ILLEGAL


class Waiting(Stop):
    """More dice or a player's choice are needed."""

    def __init__(self, status: Status, pending: JsonObject) -> None:
        self.status = status
        self.pending = pending
