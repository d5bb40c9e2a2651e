"""What both transports say of each thing that they offer, and how they name a place in a log."""

import re

from umpire.wire.errors import Malformed

CREATE = "Create a match and take its first seat. The answer has an invitation for the second."
JOIN = "Take the second seat. An invitation works once, but for a retry with the same idempotency key."
STATE = "The state of a match as this token may see it, with what its seat may do now."
RESOLVE = "Play an operation in a match, sending only what is new. What the rules forbid is no event."
EVENTS = "The log of a match, in order."
OPERATIONS = "Everything that can be done in this match, with the schema of its input."
EXPORT = "A whole match as one file. Once the match has ended, `verify` can check it."
SPECTATORS = "Make a read-only token. This revokes the last one that this seat made."
ODDS = "The odds of an action from the state as it is, for any seat at any time. It changes nothing."
ODDS_OF = "The odds of `{}` from the state of a match as it is."
DELETE = (
    "Delete a match and its log for good. A guided match goes only for the caller, who concedes it if it is "
    "unfinished, and is erased once both seats have deleted it."
)
SEAT_KEY = (
    "A random secret of 16 to 255 characters, such as a UUID. The same request with the same key gets the same seat. "
    "A shorter key is ignored."
)
IDEMPOTENCY = "Any text of up to 255 characters. The same request with the same key gives the same event."


def sequence_at(cursor: str | None, at: str, otherwise: int) -> int:
    """An event's cursor is its sequence."""
    if cursor is None:
        return otherwise
    if not re.fullmatch("[0-9]{1,9}", cursor):
        raise Malformed.at(at, "INVALID_CURSOR", "This should be the sequence of an event.")
    return int(cursor)
