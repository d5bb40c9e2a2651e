"""Umpire from Python, with no server."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

from pydantic.alias_generators import to_camel

from umpire import games
from umpire.analysis.comparison import compare
from umpire.analysis.conversions import Conversions, conversions
from umpire.analysis.documents import Comparison
from umpire.analysis.worth.documents import StratagemWorths
from umpire.analysis.worth.valuation import Valuation
from umpire.authoring.claims import ClaimVerdict, check_claim
from umpire.authoring.diff import RulesetDiff, diff
from umpire.engine.documents import Odds, Resolution, Verdict
from umpire.engine.loading import load
from umpire.engine.referee import Referee
from umpire.games.wh40k.army import Army
from umpire.matches.verifying import verify
from umpire.rosters.importing import import_roster
from umpire.rulebook.record import Record
from umpire.wire.documents import Json, plain, read_json


def load_referee(data: Iterable[str | PathLike[str]] = ()) -> Referee:
    """Load every operation, the shipped rulesets, and the house rules in the `data` folders, which must pass lint."""
    return load(games.games(), map(Path, data))


class Umpire:
    """Plays the shipped rulesets, and any house rules in the `data` folders.

    Make one and keep it, since it holds the loaded rules. Every method raises an UmpireError for bad input.
    """

    def __init__(self, data: Iterable[str | PathLike[str]] | str | PathLike[str] = ()) -> None:
        self._referee = load_referee([data] if isinstance(data, str | PathLike) else data)

    def record(self, ref: str, ruleset: str | None = None) -> Record:
        """Look up a rule by the ref that a trail cites, such as `wh40k-5e/fall-back`.

        With `ruleset`, it is that ruleset's version of the rule.
        """
        library = self._referee.library
        return library.record(ref, library.ruleset(ruleset) if ruleset else None)[1]

    def resolve(
        self,
        operation: str,
        ruleset: str,
        input: Mapping[str, object],
        *,
        faces: Sequence[int] | None = None,
        seed: str | None = None,
    ) -> Resolution:
        """Play an operation with the `faces` that you rolled, with dice made from a `seed`, or with fresh dice."""
        dice = {"faces": None if faces is None else list(faces), "seed": seed}
        body = {"ruleset": ruleset, "input": dict(input), "dice": dice}
        return Resolution.model_validate(self._referee.resolve(operation, body))

    def odds(self, operation: str, ruleset: str, input: Mapping[str, object]) -> Odds:
        """Work out the exact odds of an operation, for the same input that `resolve` takes."""
        return Odds.model_validate(self._referee.odds(operation, {"ruleset": ruleset, "input": dict(input)}))

    def verify(self, receipt: Resolution | Mapping[str, object] | str | bytes) -> Verdict:
        """Replay a receipt or a match's export, given as a Resolution, as parsed JSON or as JSON text."""
        if isinstance(receipt, Resolution):
            receipt = receipt.as_json()
        document = read_json(receipt) if isinstance(receipt, str | bytes) else plain(receipt)
        return Verdict.model_validate(verify(self._referee, document))

    def claim(self, claim: Mapping[str, object] | str | bytes) -> ClaimVerdict:
        """Check an outcome that was worked out elsewhere, given as parsed JSON or as JSON text."""
        document = read_json(claim) if isinstance(claim, str | bytes) else dict(claim)
        return ClaimVerdict.model_validate(check_claim(self._referee, document))

    def diff(self, before: str, after: str) -> RulesetDiff:
        """The records that differ between two rulesets, and what that changes in play."""
        return RulesetDiff.model_validate(diff(self._referee, before, after))

    def roster(self, roster: bytes | PathLike[str] | str, ruleset: str) -> Army:
        """Read a BattleScribe or New Recruit roster, given as its bytes or its path."""
        data = roster if isinstance(roster, bytes) else Path(roster).read_bytes()
        return import_roster(data, self._referee.library.ruleset(ruleset))

    def compare(
        self,
        ruleset: str,
        attacker: Army | Mapping[str, object],
        defender: Army | Mapping[str, object] | None = None,
        **options: object,
    ) -> Comparison:
        """The odds of every unit of one army against every unit of another, or against the standard targets.

        The options are the other fields of `POST /v1/compare`, such as `operation`, `cover_save` and `variants`.
        """
        armies = {"ruleset": ruleset, "attacker": _army(attacker), "defender": _army(defender)}
        body = {to_camel(name): value for name, value in options.items()} | armies
        return Comparison.model_validate(compare(self._referee, body))

    def stratagem_worth(
        self, ruleset: str, army: Army | Mapping[str, object], opponent: Army | Mapping[str, object]
    ) -> StratagemWorths:
        """The points that one use of each stratagem destroys or saves for `army`, in its best case."""
        body = {"ruleset": ruleset, "army": _army(army), "opponent": _army(opponent)}
        valuation = Valuation(self._referee, body)
        return StratagemWorths.model_validate(valuation.answer(valuation))

    def conversions(self, ruleset: str) -> Conversions:
        """A ruleset's movement and weapon rules as finished tables."""
        return conversions(self._referee, self._referee.library.ruleset(ruleset))


def _army(army: Army | Mapping[str, object] | None) -> Json:
    return army.as_json(defaults=False) if isinstance(army, Army) else army
