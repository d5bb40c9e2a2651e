"""A unit whose every model the match follows, with the characters who have joined it."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from umpire.games.wh40k.army_profiles import ArmyWeapon, StatLine, is_grenade, is_main_gun
from umpire.games.wh40k.harm.targets import GroupLosses
from umpire.games.wh40k.match.registered_unit import damaged, wounded
from umpire.games.wh40k.match.survivors import Group, Survivors, survivors
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.ready.volley import as_fired
from umpire.games.wh40k.shooting.volley import Harm
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed, did_you_mean, quoted

_RESILIENCE = ("toughness", "wounds", "woundsLost", "save", "invulnerableSave", "feelNoPain")
_OF_MODELS = frozenset({*_RESILIENCE, "models", "groups", "leader"})
_MOST_GROUPS = 30


class _Part(NamedTuple):
    """A group of the unit's own, or of a character who has joined it."""

    unit: "PerModelUnit"
    group: Group

    @property
    def document(self) -> JsonObject:
        taken = self.unit.state.wounds_taken
        return wounded(self.group.document, max(taken[at] for at in self.group.lines))


class PerModelUnit(TrackedUnit):
    @property
    def survivors(self) -> Survivors:
        """Once it is destroyed, the unit that it was."""
        state, whole = self.state, self.profile.unit
        left = state.models_left if state.models or not whole else tuple(line.count for line in whole.stat_lines)
        return survivors(self.seat.ruleset, self.registered, left, state.weapons_lost, state.weapons_spent)

    @property
    def ready(self) -> JsonObject:
        return self.survivors.ready

    @property
    def cache(self) -> dict[Hashable, Any]:
        return self.survivors.cache

    @property
    def characters(self) -> list["PerModelUnit"]:
        joined = (each for each in self.side.units if each.joined_to == self.state.id and each.models)
        return [PerModelUnit(self.seat, self.side, each) for each in joined]

    @property
    def with_characters(self) -> list[TrackedUnit]:
        return [self, *self.characters]

    @property
    def leadership(self) -> int | None:
        return max(each.survivors.unit.leadership or 0 for each in (self, *self.characters)) or None

    def traits(self, *names: str) -> JsonObject:
        traits = super().traits(*names)
        if "specialRules" in names:
            lent = (name for each in self.characters for name in each.state.shared_rules)
            traits["specialRules"] = [*self.survivors.fielded.rules, *lent]
        return traits

    def firer(self) -> JsonObject:
        return super().firer() | self.traits("specialRules") | {"models": self.all_models}

    def weapons(self, names: Sequence[str] = ()) -> list[JsonObject]:
        weapons = self._own_weapons(names)
        for character in self.characters:
            his = {"ballisticSkill": character.ready.get("firer", {}).get("ballisticSkill", 0)}
            his["bearerRules"] = self._beyond_ours(character)
            weapons += (each | {name: each.get(name) or his[name] for name in his} for each in character.weapons(names))
        return weapons

    def _own_weapons(self, names: Sequence[str]) -> list[JsonObject]:
        now = self.survivors
        if not names:
            return [{"count": 1} | each for each in now.ready.get("weapons", ())]
        if second := now.fielded.spare_modes(list(names)):
            detail = f"{quoted(min(second))} is another way to fire a weapon that is named already."
            raise Malformed.at("/input/weaponNames", "ONE_OF", detail)
        chosen = [each for each in now.unit.weapons if each.name in names]
        return [
            {"count": 1} | each.as_json(defaults=False)
            for weapon, count in _bearers(chosen, now.unit.models)
            for each in as_fired(now.fielded, weapon, count)
        ]

    def check_carries(self, names: Sequence[str]) -> None:
        carried = [weapon.name for each in (self, *self.characters) for weapon in each.survivors.unit.weapons]
        for index, name in enumerate(names):
            if name not in carried:
                detail = f"{self.name} has no {quoted(name)} left to fire.{did_you_mean(name, carried)}"
                raise Malformed.at(f"/input/weaponNames/{index}", "UNKNOWN_WEAPON", detail)

    def facings(self) -> dict[str, int]:
        return self.survivors.facings

    def target(self) -> JsonObject:
        whole = self.ready.get("target", {})
        if self.has_armour:
            return damaged(whole, self.state)
        groups, leader = self._under_fire()
        target = {name: value for name, value in whole.items() if name not in _OF_MODELS} | self._together()
        documents = [each.document for each in groups]
        if leader:
            target["leader"] = leader.document
        if len(documents) > 1 or "specialRules" in documents[0]:
            return target | {"groups": documents}
        alike = {name: value for name, value in documents[0].items() if name in _RESILIENCE}
        return target | alike | {"models": documents[0]["models"] + bool(leader)}

    def combatant(self) -> JsonObject:
        whole: JsonObject = self.ready.get("combatant", {})
        if self.has_armour:
            return whole | {"vehicle": damaged(whole["vehicle"], self.state)}
        return whole | self._together() | {"groups": [each.document for each in self._in_combat()]}

    def _together(self) -> JsonObject:
        return self.traits("specialRules") | ({"leadership": leadership} if (leadership := self.leadership) else {})

    def _beyond_ours(self, character: "PerModelUnit") -> list[str]:
        return [name for name in character.survivors.fielded.rules if name not in self.survivors.fielded.rules]

    def _joined(self, character: "PerModelUnit", groups: Sequence[Group], **more: object) -> Iterator[_Part]:
        for document, lines in groups:
            rules = [*document.get("specialRules", ()), *self._beyond_ours(character)]
            yield _Part(character, Group(document | more | ({"specialRules": rules} if rules else {}), lines))

    def _under_fire(self) -> tuple[list[_Part], _Part | None]:
        """Its groups in the order in which they take wounds, and the leader whom a volley may single out."""
        now = self.survivors
        groups, leader = [_Part(self, each) for each in now.groups], now.leader and _Part(self, now.leader)
        joined = [part for each in self.characters for part in self._joined(each, each.survivors.all_groups)]
        if not joined:
            return groups, leader
        groups = [*(_Part(self, each) for each in now.all_groups), *joined][-_MOST_GROUPS:]
        last = groups[-1]
        if not (self.switch("charactersLead") and last.group.document["models"] == 1):
            return groups, None
        his = {name: value for name, value in last.group.document.items() if name not in ("name", "models")}
        rank = {"independentCharacter": True, "senior": self.seat.board.has_shock}
        return groups[:-1], _Part(last.unit, Group(his | rank, last.group.lines))

    def _in_combat(self) -> list[_Part]:
        joined = (self._joined(each, each.survivors.fighters, independentCharacter=True) for each in self.characters)
        own = (_Part(self, each) for each in self.survivors.fighters)
        return [*own, *(part for parts in joined for part in parts)][-_MOST_GROUPS:]

    # Losses

    def take_fire(self, harm: Harm) -> None:
        groups, leader = self._under_fire()
        self._take([*groups, leader] if leader else groups, harm.casualties, harm.losses)
        if harm.guns_lost and self.state.models:
            self.remove(self.survivors.guns, harm.guns_lost)
        if harm.destroyed and len(self.with_characters) == 1:  # Guns do not outlast their crew.
            self.lose(self.state.models)

    def take_blows(self, casualties: int, groups: Sequence[GroupLosses]) -> None:
        self._take(self._in_combat(), casualties, groups)

    def _take(self, parts: Sequence[_Part], casualties: int, losses: Sequence[GroupLosses]) -> None:
        self.state.casualties = ()
        if len(parts) != len(losses):  # The seat has put groups of its own in their place.
            self.lose(casualties)
            return
        for (unit, (_, lines)), lost in zip(parts, losses, strict=True):
            unit.remove(lines, lost.casualties, lost.wounds_lost)

    def remove(self, lines: Sequence[int], models: int, wounds_lost: int = 0) -> None:
        """Take models off these lines, the wounded first, and leave one survivor with these wounds."""
        state = self.state
        left, taken = list(state.models_left), list(state.wounds_taken)
        for at in sorted(lines, key=lambda at: not taken[at]):
            gone = min(models, left[at])
            left[at], models, state.casualties = left[at] - gone, models - gone, state.casualties + (at,) * gone
            taken[at], wounds_lost = (wounds_lost, 0) if left[at] else (0, wounds_lost)
            state.lost_this_phase += gone
        self.set_lines(left, taken)

    def set_lines(self, left: Sequence[int], taken: Sequence[int]) -> None:
        state, whole = self.state, self.at_full_strength
        state.models_left = tuple(left)
        state.wounds_taken = tuple(wounds if models else 0 for models, wounds in zip(left, taken, strict=True))
        state.models = sum(left[at] for at in whole.order)
        if not self.has_armour:
            leader = whole.leader.lines[0] if whole.leader else None
            state.wounds_lost = max(wounds for at, wounds in enumerate(state.wounds_taken) if at != leader)
            if leader is not None:
                state.leader_wounds_lost, state.leader_lost = state.wounds_taken[leader], not left[leader]

    @property
    def at_full_strength(self) -> Survivors:
        counts = tuple(line.count for line in self.profile.unit.stat_lines) if self.profile.unit else ()
        return survivors(self.seat.ruleset, self.registered, counts, (), ())

    def stat_line(self, at: int) -> StatLine:
        """One of those that it was registered with."""
        return self.at_full_strength.as_registered.stat_lines[at]

    def lose(self, models: int) -> None:
        for at in self.at_full_strength.order:
            if gone := min(models, self.state.models_left[at]):
                self.remove((at,), gone)
                models -= gone

    def wound(self, wounds: int, *, leader: bool = False) -> None:
        state = self.state
        state.casualties = ()
        while wounds and state.models:
            alive = self.survivors.order
            foremost = next((at for at in alive if state.wounds_taken[at]), alive[0])
            died = self.wound_line(alive[-1] if leader else foremost)
            wounds = 0 if died and leader else wounds - 1

    def wound_line(self, at: int) -> bool:
        """True if the wound kills."""
        dead, hurt = divmod(self.state.wounds_taken[at] + 1, self.stat_line(at).wounds or 1)
        self.remove((at,), dead, hurt)
        return bool(dead)

    def heal(self, wounds: int) -> None:
        if self.has_armour:
            super().heal(wounds)
            return
        taken = list(self.state.wounds_taken)
        for at in reversed(self.at_full_strength.order):
            healed = min(wounds, taken[at])
            taken[at], wounds = taken[at] - healed, wounds - healed
        self.set_lines(self.state.models_left, taken)

    def set_models(self, models: int) -> None:
        """Those that were lost first come back last. Any beyond its full strength are of its plainest kind."""
        state, whole = self.state, self.at_full_strength
        left, more = list(state.models_left), models - state.models
        for at in whole.order if more < 0 else reversed(whole.order):
            missing = max(self.stat_line(at).count - left[at], 0)
            change = max(more, -left[at]) if more < 0 else min(more, missing)
            left[at], more = left[at] + change, more - change
        left[whole.order[0]] += more
        self.set_lines(left, state.wounds_taken)
        state.casualties = ()


def _bearers(weapons: Sequence[ArmyWeapon], models: int) -> Iterator[tuple[ArmyWeapon, int]]:
    """Pistols are fired by the models who fire no gun, and one model throws a grenade."""
    free = models - sum(weapon.count for weapon in weapons if is_main_gun(weapon))
    for weapon in sorted(weapons, key=lambda weapon: (not is_main_gun(weapon), weapon.count)):
        count = weapon.count
        if not is_main_gun(weapon):
            count = min(1 if is_grenade(weapon.name) else count, free)
            free -= max(count, 0)
        if count > 0:
            yield weapon, count
