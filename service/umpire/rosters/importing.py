"""From a roster file to an army."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import ValidationError

from umpire.games.armies.implied_fields import completed
from umpire.games.rule_reading import special_rule_named
from umpire.games.wh40k.army import MAX_UNITS, MAX_WARNINGS, Army, ArmyUnit, Detachment, Formation, RosterWarning
from umpire.games.wh40k.ready import with_ready_inputs
from umpire.rosters.documents import read_document
from umpire.rosters.files import roster_text
from umpire.rosters.limits import too_many
from umpire.rosters.nested_units import NestedUnit, is_formation, is_unit, names_formation, role_of, unnest
from umpire.rosters.ready_warnings import ready_warnings
from umpire.rosters.size_checks import check_army_size, check_roster_size, check_unit_sizes
from umpire.rosters.special_rules import distinct, printed_rules
from umpire.rosters.stat_lines import foreign_language, is_our_edition
from umpire.rosters.tree import Force, Roster, Selection, read_roster
from umpire.rosters.units import read_unit
from umpire.rosters.warnings import Warnings
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.schema_errors import as_id
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed, TooLarge, quoted


def import_roster(data: bytes, ruleset: Ruleset) -> Army:
    """Read a `.ros`, a `.rosz`, New Recruit's JSON or an army's own JSON, told apart by content.

    Raises Unreadable for what is no roster, TooLarge past a limit, and Malformed for another game's roster.
    """
    document = read_document(roster_text(data))
    try:
        army = _from_army(document, ruleset) if "units" in document else _from_roster(document.pop("roster"), ruleset)
        units = tuple(with_ready_inputs(unit, ruleset) for unit in army.units)
        warnings = dict.fromkeys((*army.warnings, *(each for unit in units for each in ready_warnings(unit, ruleset))))
        return army.model_copy(update={"units": units, "warnings": tuple(warnings)[:MAX_WARNINGS]})
    except ValidationError as error:
        cause = error.errors()[0]
        where = f"{error.title}'s {cause['loc'][0]}" if cause["loc"] else error.title
        raise TooLarge("ROSTER_TOO_LARGE", f"The roster does not fit an army. {where}: {cause['msg']}.") from None


def _from_army(document: JsonObject, ruleset: Ruleset) -> Army:
    check_army_size(document)
    army = Army.read(document, context=ruleset)
    return army.model_copy(update={"units": tuple(completed(unit, ruleset) for unit in army.units)})


def _from_roster(document: JsonObject, ruleset: Ruleset) -> Army:
    check_roster_size(document)
    roster = read_roster(document)
    _check_game(roster)
    check_unit_sizes(roster)
    builder = _ArmyBuilder(ruleset)
    for force in roster.forces:
        builder.add_force(force)
    return builder.army(roster)


def _check_game(roster: Roster) -> None:
    parts = [part for force in roster.forces for selection in force.selections for part in selection.walk()]
    profiles = [profile for part in parts for profile in part.profiles]
    if is_our_edition(profiles):
        return
    game = quoted(roster.game) if roster.game else "a game that it does not name"
    wanted = "Send one for Warhammer 40,000 5th to 7th edition, or Horus Heresy 1.0 or 2.0, in English."
    if language := foreign_language(profiles):
        detail = f"This roster's stat lines are in {language}, and the only language that Umpire reads is English."
        raise Malformed("UNSUPPORTED_LANGUAGE", f"{detail} Build the list with an English catalogue.")
    if any(len(profile.values) > 2 for profile in profiles):
        raise Malformed("UNSUPPORTED_GAME", f"This roster is for {game}, whose profiles Umpire cannot play. {wanted}")
    raise Malformed("EMPTY_ROSTER", f"This roster, for {game}, has no unit with a stat line. {wanted}")


class _UniqueIds:
    """Ids made from names, so that every format of one list gives the same ones."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._uses: Counter[str] = Counter()

    def new(self, name: str) -> str:
        found = stem = as_id(name.replace("'", ""))[:60].strip("-") or "unit"
        while found in self._taken:
            self._uses[stem] += 1
            found = f"{stem}-{self._uses[stem] + 1}"
        self._taken.add(found)
        return found


class _ArmyBuilder:
    """An army, as its forces are read."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._unit_ids, self._detachment_ids = _UniqueIds(), _UniqueIds()
        self._detachments: list[Detachment] = []
        self._formations: list[Formation] = []
        self._units: list[ArmyUnit] = []
        self._warnings: list[RosterWarning] = []

    def add_force(self, force: Force) -> None:
        selections = list(filter(is_unit, force.selections))
        if not selections:
            return
        name = force.name or "Detachment"
        settings = (part for selection in force.selections if not is_unit(selection) for part in selection.walk())
        rules = distinct(printed_rules((*force.rules, *(rule for part in settings for rule in part.rules))))
        self._note_unused(name, rules)
        detachment = Detachment(
            id=self._detachment_ids.new(name),
            name=name,
            faction=force.catalogue or None,
            custom_name=force.custom_name or None,
            special_rules=rules,
        )
        self._detachments.append(detachment)
        loose: list[str] = []
        for selection in selections:
            if is_formation(selection):
                self._add_formation(selection)
            else:
                loose += self._add(unnest(selection, role_of(selection)))
        if loose and names_formation(name):
            self._formations.append(Formation(name=name, unit_ids=tuple(loose)))

    def _add_formation(self, formation: Selection) -> None:
        """Its units all get those of its rules that are known. The others are often about one unit, or the whole."""
        rest = replace(formation, children=tuple(child for child in formation.children if not child.has_models))
        name = formation.custom_name or formation.name or "Formation"
        rules = distinct(printed_rules(rule for part in rest.walk() for rule in part.rules))
        known = tuple(rule for rule in rules if rule in formation.rules and special_rule_named(self._ruleset, rule))
        self._note_unused(name, [rule for rule in rules if rule not in known])
        members = (replace(child, rules=child.rules + known) for child in formation.children if child.has_models)
        ids = [found for member in members for found in self._add(unnest(member, role_of(member)))]
        cost = max(round(sum(part.points for part in rest.walk())), 0)
        self._formations.append(Formation(name=name, cost=cost, unit_ids=tuple(ids), special_rules=rules))

    def _note_unused(self, owner: str, rules: Sequence[str]) -> None:
        if listed := ", ".join(rules):
            warnings = Warnings()
            text = f"The roster does not say which units of {quoted(owner)} have these rules, so none does: {listed}."
            warnings.missing("specialRules", listed, text)
            self._warnings += warnings.given()

    def _add(self, nested: NestedUnit, parent_id: str | None = None) -> Iterator[str]:
        if len(self._units) >= MAX_UNITS:
            raise too_many(MAX_UNITS, "units")
        selection = nested.selection
        warnings = Warnings(self._unit_ids.new(selection.name), selection.custom_name or selection.name or "Unit")
        unit = read_unit(nested, self._detachments[-1].id, parent_id, self._ruleset, warnings)
        self._units.append(unit)
        self._warnings += warnings.given()
        yield unit.id
        for attached in nested.attached:
            yield from self._add(attached, unit.id)

    def army(self, roster: Roster) -> Army:
        warnings = Warnings()
        total = round(sum(unit.points for unit in self._units) + sum(one.cost for one in self._formations), 2)
        if roster.points is not None and round(roster.points, 2) != total:
            declared = f"{roster.points:g}"
            warnings.unreadable(
                "points", declared, f"The roster declares {declared} points, but its units cost {total:g}."
            )
        if (count := len(self._warnings)) > MAX_WARNINGS - 2:
            warnings.missing("warnings", str(count), f"The units have {count:,} warnings, too many to list them all.")
        return Army(
            name=roster.name or "Roster",
            game=roster.game or None,
            points=total if roster.points is None else roster.points,
            points_limit=roster.points_limit,
            detachments=tuple(self._detachments),
            formations=tuple(self._formations),
            units=tuple(self._units),
            warnings=(*warnings.given(), *self._warnings)[:MAX_WARNINGS],
        )
