"""docs/coverage.md: what Umpire does with each special rule, and with each section of the sources."""

from collections import Counter, defaultdict

from tools.pages import GENERATED, newest_rulesets, own_records, referee, table
from umpire.games.rule_reading import Coverage, coverage
from umpire.rulebook.record import Origin, Record
from umpire.rulebook.rules import ParameterKind, Rule
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import UmpireError

INTRODUCTION = """\
Look here to see whether Umpire plays a rule of your army. To ask that of a whole army, run `umpire roster` on
[its file](army-builders.md). A club can add the rules that are missing as [house rules](house-rules.md).

(u) marks a fact of a base game that no document at hand confirmed."""

SPECIAL_RULES = """\
Send a special rule by its name, as a codex prints it. `N` stands for a number that you may give in brackets.

- **Played:** the operations apply it, and the trail cites it when it changes something.
- **Reminder:** only the players can apply it, at the moment that is named. Some rules are played in part, and are a
  reminder for the rest.
- A rule that is not on this list is unknown. An answer lists it in `notApplied`."""

SECTIONS = """\
The other records, under the heading that each comes from. An operation plays a record if the trail of one of the
dataset's examples applies it. A test fails on a record that nothing plays, unless the record says why."""


def files() -> dict[str, str]:
    players, rulesets = played_by(), newest_rulesets()
    games = [ruleset for ruleset in rulesets if not referee().library.is_base(ruleset)]
    parts = ["# Coverage", GENERATED, INTRODUCTION, "## Special rules", SPECIAL_RULES, *_special_rules(games)]
    parts += ["## The sources, section by section", SECTIONS]
    for ruleset in rulesets:
        records = [record for record in own_records(ruleset) if not (isinstance(record, Rule) and record.special)]
        records.sort(key=lambda record: record.provenance.section)
        rows = ((record.provenance.section, _label(record), _played(record, players[record.ref])) for record in records)
        parts += [f"### {ruleset.manifest.name}", table(("Section", "Record", "Played by"), rows)]
    return {"docs/coverage.md": "\n\n".join(parts) + "\n"}


def _special_rules(games: list[Ruleset]) -> list[str]:
    """The totals, and then each rule."""
    known = [{rule.id: rule for rule in game.all(Rule) if rule.special} for game in games]
    names = [game.manifest.name for game in games]
    counts = (Counter(map(coverage, rules.values())) for rules in known)
    totals = ((name, str(n[Coverage.PLAYED]), str(n[Coverage.REMINDER])) for name, n in zip(names, counts, strict=True))
    every = {rule.id: rule for rules in known for rule in rules.values()}
    rows = (
        (_printed(rule), f"`{rule.id}`", *(_status(rules.get(rule.id)) for rules in known))
        for rule in sorted(every.values(), key=lambda rule: rule.name.casefold())
    )
    return [table(("Game", "Played", "Reminders"), totals), table(("Rule", "Record", *names), rows)]


def _printed(rule: Rule) -> str:
    kind = rule.parameter.kind if rule.parameter else None
    return rule.name + {ParameterKind.ROLL: " (N+)", ParameterKind.NUMBER: " (N)"}.get(kind, "")


def _status(rule: Rule | None) -> str:
    if rule is None:
        return "Unknown"
    moment = f": {rule.reminder.words}" if rule.reminder else ""
    mark = "" if rule.provenance.confirmed else " (u)"
    played = f"Played. Reminder{moment}" if moment else "Played"
    return (played if coverage(rule) is Coverage.PLAYED else f"Reminder{moment}") + mark


def played_by() -> dict[str, set[str]]:
    """The operations whose examples apply each record, by its ref."""
    players = defaultdict(set)
    for ruleset in newest_rulesets():
        for example in (example for record in ruleset.records.values() for example in record.examples):
            body = {"ruleset": ruleset.pinned, "input": example.input, "dice": {"faces": example.faces}}
            try:
                trail = referee().resolve(example.operation, body)["trail"]
            except UmpireError:  # The test of the examples reports it.
                continue
            for step in trail:
                if step["kind"] != "NOT_APPLIED":
                    players[step["rule"]].add(example.operation)
    return players


def _label(record: Record) -> str:
    mark = " (ruling)" if record.provenance.origin is Origin.RULING else "" if record.provenance.confirmed else " (u)"
    return f"`{record.id}`{mark}"


def _played(record: Record, operations: set[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(operations)) or f"Nothing. {record.unplayed or ''}"
