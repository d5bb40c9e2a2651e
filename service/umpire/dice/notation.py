"""Dice notation, read whole or refused with the position.

sum     = ["+"] product {("+" | "-") product}
product = term {"×" term}
term    = ["-"] (number | pool | "(" sum ")") [inch mark]
pool    = [number] "d" number {("kh" | "kl" | "dh" | "dl" | "r") number} [">=" number]
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field, ValidationInfo

from umpire.dice.expression import Arithmetic, Drop, Negative, Number, Pool, Reroll
from umpire.dice.expression import Expression as Expression
from umpire.wire.errors import quoted
from umpire.wire.model import invalid

MAX_LENGTH = 200
MAX_NESTING = 20
MAX_DICE = 1_000
MAX_SIDES = 1_000
MAX_TOTAL = 2**31 - 1

_SPELLINGS = {
    # Text copied from a PDF brings soft hyphens and zero-width characters with it.
    "space": r"[\s\u00ad\u200b-\u200f\u2060\ufeff]+",
    "number": r"[0-9]+",
    # A word is refused whole: the "d" of "damage" is not a die.
    "word": r"(?!(?:[kK][hHlL]|[dD][hHlL]?|[rRxX])+(?![a-zA-Z]))[a-zA-Z]+",
    "keep": r"[kK][hHlL]",
    "drop": r"[dD][hHlL]",
    "d": r"[dD]",
    "r": r"[rR]",
    ">=": r">=|[≥⩾]",
    "+": r"\+",
    "-": r"[-−\u2010-\u2014]",
    "×": r"[*×xX]",
    "(": r"\(",
    ")": r"\)",
    "inches": r"""["″”“]|['’\u2032]{2}""",
    "unknown": r".",
}
_KINDS = list(_SPELLINGS)
_TOKEN = re.compile("|".join(f"({spelling})" for spelling in _SPELLINGS.values()))
_MODIFIERS = ("keep", "drop", "r", ">=")


class NotationError(ValueError):
    """Text that is not dice notation. `position` counts characters from 1."""

    def __init__(self, position: int, cause: str) -> None:
        super().__init__(f"At position {position}, {cause}.")
        self.position = position


@lru_cache(maxsize=256)
def parse(text: str, tens_and_units: bool = False) -> Expression:
    """Read all of `text`, or raise NotationError. With `tens_and_units` a D66 is two D6."""
    if len(text) > MAX_LENGTH:
        raise NotationError(MAX_LENGTH + 1, f"the expression passes the limit of {MAX_LENGTH} characters")
    return _Parser(text, tens_and_units).whole()


def _checked(text: str, info: ValidationInfo) -> str:
    try:
        # A request's context is its ruleset, which may read a D66 in its own way.
        getattr(info.context, "dice", parse)(text)
    except NotationError as error:
        raise invalid("BAD_NOTATION", str(error)) from None
    return text


DiceText = Annotated[str, Field(max_length=MAX_LENGTH), AfterValidator(_checked)]


class _Token(NamedTuple):
    kind: str
    text: str
    position: int

    def refused(self, cause: str) -> NotationError:
        return NotationError(self.position, cause)

    def instead_of(self, expected: str) -> NotationError:
        if self.kind == "end":
            return self.refused(f"expected {expected} but found nothing more")
        shown = quoted(self.text) if self.text.isprintable() else f"the character U+{ord(self.text):04X}"
        return self.refused(f"expected {expected} but found {shown}")


def _tokens(text: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text):
        kind = _KINDS[(match.lastindex or 0) - 1]
        if kind != "space":
            yield _Token(kind, match[0], match.start() + 1)
    yield _Token("end", "", len(text) + 1)


class _Parser:
    def __init__(self, text: str, tens_and_units: bool) -> None:
        self._tens_and_units = tens_and_units
        self._tokens = _tokens(text)
        self._next = next(self._tokens)
        self._dice = 0

    def whole(self) -> Expression:
        expression = self._sum(depth=0)
        self._expect("end", "+, -, × or the end of the expression")
        return expression

    def _take(self, *kinds: str) -> _Token | None:
        token = self._next
        if token.kind not in kinds:
            return None
        self._next = next(self._tokens, token)
        return token

    def _expect(self, kind: str, expected: str) -> _Token:
        if token := self._take(kind):
            return token
        raise self._next.instead_of(expected)

    def _sum(self, depth: int) -> Expression:
        self._take("+")
        left = self._product(depth)
        while token := self._take("+", "-"):
            sign, right = token.kind, self._product(depth)
            while isinstance(right, Negative):
                sign, right = "-" if sign == "+" else "+", right.operand
            left = _within_range(Arithmetic(left, sign, right), token)
        return left

    def _product(self, depth: int) -> Expression:
        left = self._term(depth)
        while token := self._take("×"):
            left = _within_range(Arithmetic(left, "×", self._term(depth)), token)
        return left

    def _term(self, depth: int) -> Expression:
        negative = self._take("-")
        term = self._bracketed(depth + 1) if self._next.kind == "(" else self._number_or_pool()
        self._take("inches")
        return Negative(term) if negative else term

    def _bracketed(self, depth: int) -> Expression:
        if depth > MAX_NESTING:
            raise self._next.refused(f"brackets pass the limit of {MAX_NESTING} deep")
        self._take("(")
        inside = self._sum(depth)
        self._expect(")", "+, -, × or a closing bracket")
        return inside

    def _number_or_pool(self) -> Expression:
        start = self._next
        count = 1 if start.kind == "d" else int(self._expect("number", "a number or dice such as 2D6").text)
        if not self._take("d"):
            return _within_range(Number(count), start)
        self._dice += count
        if count == 0:
            raise start.refused("there must be at least one die")
        if self._dice > MAX_DICE:
            raise start.refused(f"the expression passes the limit of {MAX_DICE:,} dice")
        sides = self._expect("number", "the number of sides")
        if not 1 <= int(sides.text) <= MAX_SIDES:
            raise sides.refused(f"a die must have from 1 to {MAX_SIDES:,} sides")
        pool = Pool(count, int(sides.text), tens_and_units=self._tens_and_units and int(sides.text) == 66)
        while modifier := self._take(*_MODIFIERS):
            if pool.needed is not None:
                raise modifier.refused("nothing can modify dice once their successes are counted")
            pool = _modified(pool, modifier, self._expect("number", f"a number after {quoted(modifier.text)}"))
        return pool


def _modified(pool: Pool, modifier: _Token, argument: _Token) -> Pool:
    number = _within_range(Number(int(argument.text)), argument).maximum
    if modifier.kind == ">=":
        return replace(pool, needed=number)
    if modifier.kind == "r":
        if number not in pool.scores:
            raise argument.refused(f"a D{pool.sides} has no {number} to re-roll")
        earlier, scores = pool.modifiers, frozenset({number})
        if earlier and isinstance(last := earlier[-1], Reroll):
            earlier, scores = earlier[:-1], scores | last.scores
        return replace(pool, modifiers=(*earlier, Reroll(scores)))
    code, keeps = modifier.text.lower(), modifier.kind == "keep"
    dropped = pool.kept - number if keeps else number
    if not 0 <= dropped < pool.kept:
        have = "1 die" if pool.kept == 1 else f"{pool.kept} dice"
        cause = f"there is no way to keep {number} of {have}" if dropped < 0 else f"that leaves nothing of {have}"
        raise argument.refused(cause)
    return replace(pool, modifiers=(*pool.modifiers, Drop(dropped, code in ("dh", "kl"), f"{code}{number}")))


def _within_range(expression: Expression, token: _Token) -> Expression:
    if max(map(abs, expression.bounds)) > MAX_TOTAL:
        raise token.refused(f"a total could pass the limit of {MAX_TOTAL:,} either side of zero")
    return expression
