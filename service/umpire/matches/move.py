"""A move is declared once: when it may be made, how it is offered, and what it changes."""

import inspect
from collections.abc import Collection, Iterable, Iterator
from typing import ClassVar

from umpire.engine.referee import Referee
from umpire.matches.action import CHOICES, Action, Scene
from umpire.matches.state import MatchOffer, OfferField
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model


class Move:
    """Something that a seat can do. As it stands, it plays the operation of its name and changes nothing."""

    name: str
    plays: ClassVar[str | None] = None
    """The operation that it plays, if that has another name."""
    input: ClassVar[type[Model] | None] = None
    """The fields that the match reads itself."""
    beside_the_game: ClassVar[bool] = False
    """True if it can be made while an action is paused."""
    undoable: ClassVar[bool] = True
    mutual: ClassVar[bool] = False
    """True if the opponent agrees to it by sending it too."""

    def __init__(self, name: str | None = None) -> None:
        if name:
            self.name = name

    @property
    def played(self) -> str:
        return self.plays or self.name

    @property
    def label(self) -> str:
        return self.name.replace("-", " ").capitalize()

    @property
    def description(self) -> str:
        return inspect.getdoc(self) or ""

    def check(self, scene: Scene) -> None:
        """Raise Forbidden or Conflict unless this is a moment for the move."""

    def known(self, scene: Scene) -> JsonObject:
        """The part of the operation's input that the match fills in."""
        return {}

    def expected(self, scene: Scene) -> bool:
        return False

    def offers(self, scene: Scene) -> Iterator[MatchOffer]:
        """The ways in which to make the move, once `check` has passed."""
        yield self.offer(scene)

    def play(self, action: Action) -> None:
        action.resolve(self.known(action))

    def offer(self, scene: Scene, *narrowed: OfferField, without: Collection[str] = ()) -> MatchOffer:
        """An offer of every field that the seat can give, some of them narrowed."""
        filled = {*self.known(scene), *without, *CHOICES, "ask"}
        fields = {
            each.pointer: each for each in fields_of(self.models(scene.referee)) if each.pointer[1:] not in filled
        }
        fields |= {each.pointer: each for each in narrowed}
        open_fields = tuple(each for each in fields.values() if each.options != ())
        return MatchOffer(operation=self.name, label=self.label, expected=self.expected(scene), fields=open_fields)

    def models(self, referee: Referee) -> list[type[Model]]:
        operation = referee.operations.get(self.played)
        return [model for model in (self.input, operation and operation.input) if model]


def fields_of(models: Iterable[type[Model]]) -> Iterator[OfferField]:
    for model in models:
        for field in model.model_fields.values():
            yield OfferField(pointer=f"/{field.alias}", required=field.is_required())


class Game:
    """How a match of some game begins, and its moves. As it stands, every operation can be played at any time."""

    moves: ClassVar[tuple[Move, ...]] = ()

    def set_up(self, scene: Scene) -> None:
        """Add the game's own parts to an empty board."""

    def summary(self, scene: Scene) -> str:
        return "The match is under way."

    def other_move(self, name: str) -> Move:
        """The move for an operation that the game has no move of its own for."""
        return Move(name)
