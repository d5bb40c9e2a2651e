"""Each seat's share of a match's log, so that neither player can fill the other's."""

from dataclasses import dataclass, field

from umpire.matches.documents import MAX_EVENTS
from umpire.matches.errors import Conflict

MAX_LOG_BYTES = 32 * 2**20


@dataclass
class Shares:
    """What each seat has used."""

    events: list[int] = field(default_factory=lambda: [0, 0])
    sizes: list[int] = field(default_factory=lambda: [0, 0])
    questions: list[str | None] = field(default_factory=lambda: [None, None])
    """The opponent's operation that waits for each seat's answer."""

    def check_room(self, seat: int, all_events: int, all_bytes: int) -> None:
        too_many = all_events >= MAX_EVENTS or _is_used_up(self.events, seat, all_events, MAX_EVENTS)
        if too_many or _is_used_up(self.sizes, seat, all_bytes, MAX_LOG_BYTES):
            share = f"{MAX_EVENTS // 2:,} events or {MAX_LOG_BYTES >> 21} MiB"
            raise Conflict("MATCH_FULL", f"This seat has used its share of the log, {share}. It can only concede.")

    def charge(self, seat: int, operation: str, size: int, *, asks_opponent: bool) -> None:
        """An answer is charged to the seat that asked, since its event holds that seat's whole action."""
        payer = seat
        if self.questions[seat] == operation:
            payer, self.questions[seat] = 1 - seat, None
        if asks_opponent:
            self.questions[1 - seat] = operation
        self.events[payer] += 1
        self.sizes[payer] += size


def _is_used_up(used: list[int], seat: int, total: int, limit: int) -> bool:
    # What release 1.0.0 wrote was charged to nobody, and counts against both seats alike.
    uncharged = total - sum(used)
    return 2 * used[seat] + uncharged >= limit
