"""The ways in which a request to a match can be refused."""

from umpire.wire.errors import UmpireError


class Unauthorized(UmpireError):
    """The request has no token of this match."""

    status = 401


class NotAllowed(UmpireError):
    """The token or the invitation does not give this right."""

    status = 403


class Conflict(UmpireError):
    """The match is not in a state to take this request."""

    status = 409
