"""What the host and the store hand each other, apart from the database's slow imports."""

from dataclasses import dataclass, field

from pydantic import ValidationError

from umpire.matches.documents import FORMAT
from umpire.matches.hosting.access import Keys, Viewer
from umpire.matches.state import Fold
from umpire.wire.errors import NotFound


class StoreFailure(Exception):
    """The database failed. The message is for the operator, and holds no secret."""


def no_such_match() -> NotFound:
    return NotFound("UNKNOWN_MATCH", "There is no such match. It may have been deleted.")


@dataclass
class StoredMatch:
    id: str
    seed: str = field(repr=False)
    keys: Keys = field(repr=False)
    fold: Fold = field(repr=False)
    revision: int = 0
    """Counts every change, a join as well as an event."""
    log_bytes: int = 0

    @classmethod
    def read(cls, id: str, seed: str, keys: Keys, snapshot: str, revision: int, log_bytes: int) -> "StoredMatch":
        try:
            fold = Fold.model_validate_json(snapshot)
        except ValidationError:
            fold = None
        if fold is None or fold.format != FORMAT:
            raise StoreFailure(f"the match {id} was saved by a newer release, or is damaged")
        return cls(id, seed, keys, fold, revision, log_bytes)

    def viewer(self, token: str | None) -> Viewer:
        return Viewer.holding(token, self.keys, self.fold, self.seed)
