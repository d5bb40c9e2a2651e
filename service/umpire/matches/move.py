"""A move is declared once: when it may be made, how it is offered, and what it changes."""

import inspect
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from umpire.engine.choices import choices_of
from umpire.engine.operation import AnyOperation
from umpire.matches.action import AnyAction
from umpire.matches.board import MatchDue
from umpire.matches.fields import field_at
from umpire.matches.seat import AnySeat
from umpire.matches.state import MatchOffer, OfferField
from umpire.matches.steps import Step
from umpire.wire.documents import Json, JsonObject
from umpire.wire.model import Model


class NoInput(Model):
    """The input of a move that needs none."""


class Move:
    """Something that a seat can do."""

    name: str
    input: type[Model] | None = None
    """The fields that the move reads itself. With neither this nor an operation, it takes none."""
    operation: AnyOperation | None = None
    allowed_while_paused = False
    """True if it can be made while an action is paused, and holds up no other when it pauses itself."""
    in_steps: Collection[Step] = ()
    """The steps in which a guided match allows it. In any other it can be made only when it is due."""
    in_any_step = False
    """True if a guided match allows it whatever its step, and while rolls are due."""
    after_the_end = False
    """True if it can be made when the last turn has been played, to say who won."""
    undoable = True
    mutual = False
    """True if the opponent agrees to it by sending it too."""

    @property
    def label(self) -> str:
        return self.name.replace("-", " ").capitalize()

    @property
    def description(self) -> str:
        plays = self.operation if self.operation and self.operation.name == self.name else None
        return plays.description if plays else inspect.getdoc(type(self)) or ""

    @cached_property
    def models(self) -> tuple[type[Model], ...]:
        """Those that have the fields which a seat can send."""
        return tuple(model for model in (self.input, self.operation and self.operation.input) if model) or (NoInput,)

    def check(self, seat: AnySeat) -> None:
        """Raise Forbidden or Conflict unless the player can make the move now, of their own accord."""

    def fulfils(self, due: MatchDue, sent: JsonObject) -> bool:
        """Whether a request is this due roll: it is if it does not contradict it."""
        return all(sent.get(name) in (None, value) for name, value in due.input.items())

    def known(self, seat: AnySeat) -> JsonObject:
        """The part of the operation's input that the match fills in."""
        return {}

    def expected(self, seat: AnySeat) -> bool:
        """True if the game goes on by this move, so that a client puts it first. False if it is only an option."""
        return False

    def offers(self, seat: AnySeat) -> Iterator[MatchOffer]:
        """The ways in which to make the move of the player's own accord, once `check` has passed."""
        yield self.offer(seat)

    def due_offers(self, seat: AnySeat, due: MatchDue) -> Iterator[MatchOffer]:
        """The ways in which to make it because it is due."""
        yield self.expected_offer(self.label, input=due.input)

    def odds_input(self, action: AnyAction) -> JsonObject:
        """The operation's whole input, whatever the moment."""
        return action.filled(self.known(action))

    def play(self, action: AnyAction) -> None:
        raise NotImplementedError

    def offer(self, seat: AnySeat, *narrowed: OfferField, without: Collection[str] = ()) -> MatchOffer:
        """An offer of every field that the seat can give, some of them narrowed."""
        filled = {*self.known(seat), *without}
        fields = {each.pointer: each for each in self._fields if each.pointer[1:] not in filled}
        fields |= {each.pointer: each for each in narrowed}
        open_fields = tuple(each for each in fields.values() if each.options != ())
        return MatchOffer(operation=self.name, label=self.label, expected=self.expected(seat), fields=open_fields)

    def field(self, pointer: str, *, required: bool | None = False, **narrowed: Json) -> OfferField:
        """One field of the move's input, as declared or narrowed. With `required` None, that too is as declared."""
        found = field_at(self.models, pointer, required) or OfferField(pointer=pointer, required=bool(required))
        return found.model_copy(update=narrowed) if narrowed else found

    def choice(self, pointer: str, options: tuple[str, ...] | None) -> OfferField:
        """A field that has to be given, as one of these."""
        return self.field(pointer, required=True, options=options)

    def expected_offer(self, label: str, *fields: OfferField, input: JsonObject | None = None) -> MatchOffer:
        """An offer by which the game goes on, with only these fields."""
        return MatchOffer(operation=self.name, label=label, expected=True, input=input or {}, fields=fields)

    @cached_property
    def _fields(self) -> list[OfferField]:
        return [
            self.field(f"/{field.alias}", required=None)
            for model in self.models
            for field in model.model_fields.values()
            if field.alias not in {"ask", *choices_of(model)}
        ]


class Play(Move):
    """A move that plays an operation, whose name it takes. As it stands, it changes nothing.

    A subclass annotates each `outcome` with the operation's own model.
    """

    operation: AnyOperation

    def __init__(self, operation: AnyOperation | None = None) -> None:
        self.operation = operation or self.operation
        self.name = getattr(self, "name", self.operation.name)

    def play(self, action: AnyAction) -> None:
        self.apply(action, outcome := action.resolve(self.operation, self.known(action)))
        action.text = action.text or f"{action.player} {self.phrase(outcome)}."

    def apply(self, action: AnyAction, outcome: Any) -> None:
        """Change the board as the outcome says."""

    def phrase(self, outcome: Any) -> str:
        """What the player did, for the event's text. The trail has the working."""
        return f"resolves {self.label.lower()}"
