"""The secrets that open a match. Only their hashes are kept."""

import base64
import hashlib
import hmac
import secrets
from enum import auto

from umpire.wire.errors import Unreadable
from umpire.wire.model import Code

MAX_KEY_LENGTH = 255
MIN_SECRET_KEY_LENGTH = 16

# The hash of each token, by the role that it gives.
TokenHashes = dict[str, str]


class Role(Code):
    """What a token lets its holder do."""

    FIRST_SEAT = auto()
    SECOND_SEAT = auto()
    INVITED = auto()
    FIRST_SEATS_GUEST = auto()
    SECOND_SEATS_GUEST = auto()
    DELETED = auto()
    """A seat that has deleted a guided match, which the other seat still has."""


SEATS = (Role.FIRST_SEAT, Role.SECOND_SEAT)
GUESTS = (Role.FIRST_SEATS_GUEST, Role.SECOND_SEATS_GUEST)


def new_token(role: Role, seed: str, key: str | None = None) -> str:
    """256 bits. With an idempotency key they follow from it and the match's seed, so a retry needs no stored token."""
    bits = hmac.digest(key.encode(), f"{role}:{seed}".encode(), "sha256") if key else secrets.token_bytes(32)
    return base64.urlsafe_b64encode(bits).decode().rstrip("=")


def hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def role_of(hashes: TokenHashes, token: str) -> Role | None:
    given = hashed(token)
    found = [Role(role) for role, stored in hashes.items() if hmac.compare_digest(stored, given)]
    return found[0] if found else None


def check_key(key: str | None) -> None:
    if key is not None and not 0 < len(key) <= MAX_KEY_LENGTH:
        raise Unreadable("BAD_IDEMPOTENCY_KEY", f"An idempotency key has 1 to {MAX_KEY_LENGTH} characters.")


def secret_key(key: str | None) -> str | None:
    """An idempotency key that may give out a seat again. One that could be guessed counts as none."""
    check_key(key or None)
    return key if key and len(key) >= MIN_SECRET_KEY_LENGTH else None
