"""Shooting and close combat between tracked units."""

from umpire.games.wh40k.combat.inputs import CloseCombatInput
from umpire.games.wh40k.combat.operation import CloseCombatOutcome, close_combat
from umpire.games.wh40k.match import wording
from umpire.games.wh40k.match.play import UnitAndTarget, UnitPlay
from umpire.games.wh40k.match.units import TrackedUnit, Units
from umpire.games.wh40k.shooting.inputs import ShootingInput
from umpire.games.wh40k.shooting.operation import ShootingOutcome, shooting
from umpire.matches.action import AnyAction


class Shooting(UnitPlay[ShootingInput, ShootingOutcome]):
    operation = shooting
    input = UnitAndTarget
    acts = True
    fills = {"firer": ("movement", "zone"), "weapons": ()}
    target_fills = {"target": ("coverSave", "cover", "zone", "insideTerrain", "goneToGround", "tactical", "armour")}
    replaceable = ("weapons",)

    def suits(self, unit: TrackedUnit) -> bool:
        return "firer" in unit.profile.ready and bool(unit.profile.weapons(unit.state))

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        units.known["firer"] = unit.shock_state("shock", "pinned", "broken")
        units.assumed["firer"] = unit.profile.ready.get("firer", {}) | {"teams": unit.profile.teams}
        if unit.state.rate:
            units.known["firer"]["movement"] = unit.state.rate.value
        if weapons := unit.profile.weapons(unit.state):
            units.assumed["weapons"] = weapons

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        units.known["target"], units.assumed["target"] = target.as_target()

    def affect(self, action: AnyAction, units: Units, outcome: ShootingOutcome) -> None:
        if units.target:
            units.target.suffer(outcome)

    def deed(self, outcome: ShootingOutcome) -> str:
        return f"fires {wording.plural(outcome.shots, 'shot')}: {wording.harm(outcome)}"


class CloseCombat(UnitPlay[CloseCombatInput, CloseCombatOutcome]):
    operation = close_combat
    input = UnitAndTarget
    acts = True
    fills = {"attacker": ("zone",)}
    target_fills = {"defender": ("zone",)}

    def describe(self, unit: TrackedUnit, units: Units, role: str = "attacker") -> None:
        units.known[role] = unit.shock_state("shock")
        units.assumed[role] = unit.profile.combatant(unit.state) | unit.standing()

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        self.describe(target, units, "defender")

    def affect(self, action: AnyAction, units: Units, outcome: CloseCombatOutcome) -> None:
        if unit := units.unit:
            if unit.has_armour:
                unit.take_damage(outcome.attacker_destroyed, outcome.attacker_wounds_lost, outcome.on_attacker.damage)
            else:
                unit.take_losses(outcome.attacker_casualties, outcome.on_attacker.losses)
            unit.gain_shock(outcome.attacker_shock)
            unit.state.broken |= outcome.loser_breaks and outcome.defender_wins
        if unit := units.target:
            if unit.has_armour:
                unit.take_damage(outcome.defender_destroyed, outcome.defender_wounds_lost, outcome.on_defender.damage)
            else:
                unit.take_losses(outcome.defender_casualties, outcome.on_defender.losses)
            unit.gain_shock(outcome.defender_shock)
            unit.state.broken |= outcome.loser_breaks and outcome.attacker_wins

    def deed(self, outcome: CloseCombatOutcome) -> str:
        verb = "wins" if outcome.attacker_wins else "loses" if outcome.defender_wins else "draws"
        losses = f"{wording.lost(outcome.attacker_casualties)} to {outcome.defender_casualties}"
        return f"{verb} a close combat, with {losses}"
