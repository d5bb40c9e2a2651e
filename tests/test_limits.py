"""The page of limits states the figures that the code holds."""

import pkgutil
import re

import pytest

from tests.support import ROOT

FIGURES = {
    "Body": "api.declarations:MAX_BODY",
    "Body of `/v1/verify`": "api.verifying:MAX_RECEIPT MAX_EXPORT",
    "Commas and opening brackets in a body": "api.http.call:MAX_VALUES",
    "Address and headers": "api.connections:MAX_HEAD",
    "JSON nesting": "wire.documents:MAX_DEPTH",
    "A JSON number": "wire.documents:MAX_NUMBER",
    "Query parameters": "api.http.call:MAX_PARAMETERS",
    "Items in a page": "api.paging:MAX_LIMIT",
    "Words of a search, and its hits": "rulebook.search:MAX_WORDS MAX_HITS",
    "Errors in an answer": "wire.model:MAX_ERRORS",
    "Rewordings in a verdict": "engine.verifying:MAX_REWORDINGS",
    "GraphQL body": "api.graphql:MAX_BODY api.graphql.runner:MAX_AWAITING_BODY",
    "Query text": "api.graphql.parsing:MAX_QUERY",
    "Query tokens": "api.graphql.parsing:MAX_TOKENS",
    "Query depth": "api.graphql.cost:MAX_DEPTH",
    "Query [cost](api.md#cost)": "api.graphql.cost:MAX_COST",
    "Repeats of a field without an alias": "api.graphql.parsing:MAX_REPEATS",
    "Fields in an answer": "api.graphql.execution:MAX_SPENT",
    "WebSocket message": "api.server:MAX_SOCKET_MESSAGE",
    "Wait for `connection_init`": "api.graphql.sockets:INIT_SECONDS",
    "Operations at once on a WebSocket": "api.graphql.sockets:MAX_OPERATIONS",
    "Expression": "dice.notation:MAX_LENGTH",
    "Dice in an expression, and a die's sides": "dice.notation:MAX_DICE MAX_SIDES",
    "Brackets in an expression": "dice.notation:MAX_NESTING",
    "An expression's total": "dice.notation:MAX_TOTAL",
    "Dice in a resolution": "engine.documents:MAX_FACES",
    "A weapon's type": "games.wh40k.spelling:MAX_TEXT games.wh40k.weapon_types:MAX_PARTS MAX_SHOTS",
    "Shots in a volley": "games.wh40k.shooting.shots:MAX_SHOTS",
    "Command dice": "games.coc.command_dice:MAX_COMMAND_DICE",
    "Odds": "engine.odds:MAX_COST MAX_DIGITS",
    "A [comparison](army-builders.md#comparing-two-armies)": "analysis.comparison:MAX_CELLS MAX_INPUT_BYTES",
    "Variants in a comparison": "analysis.documents:MAX_VARIANTS",
    "Pairs of units for `stratagem-worth`": "analysis.worth.valuation:MAX_PAIRS",
    "Work in either": "analysis.attacks:Budget.RESERVE Budget.SHARE",
    "Body of either": "api.analysis:MAX_ARMIES_BODY",
    "Roster file": "rosters.limits:MAX_UPLOAD MAX_UNPACKED",
    "Entries in a zip": "rosters.limits:MAX_ZIP_ENTRIES",
    "Roster nesting": "rosters.limits:MAX_NESTING",
    "Elements, and selections": "rosters.limits:MAX_ELEMENTS MAX_SELECTIONS",
    "Rules and categories": "rosters.limits:MAX_LABELS",
    "Stat lines and weapons": "rosters.limits:MAX_PROFILES PROFILE_LENGTH",
    "Units, and the parts of one": "games.wh40k.army:MAX_UNITS rosters.limits:MAX_UNIT_PARTS",
    "Warnings": "games.wh40k.army:MAX_WARNINGS",
    "Units and weapons in `convert-army`": "games.armies.converting:MAX_ROWS",
    "New matches from an address": "api.service:NEW_MATCHES_AN_HOUR",
    "Events in a match": "matches.documents:MAX_EVENTS matches.hosting.shares:MAX_LOG_BYTES",
    "One event": "matches.exports:MAX_EVENT_BYTES MAX_EVENT_VALUES",
    "Undo": "matches.history:UNDO_DEPTH",
    "Rolls due": "matches.dues:MAX_DUE",
    "Units a side": "games.wh40k.match.armies:MAX_UNITS",
    "Shock on a tracked unit": "games.inputs:MAX_SHOCK",
    "Page of events": "matches.hosting.host:MAX_PAGE_BYTES",
    "`Idempotency-Key`": "matches.hosting.tokens:MAX_KEY_LENGTH",
    "`Idempotency-Key` for creating or joining": "matches.hosting.tokens:MIN_SECRET_KEY_LENGTH",
    "Wait for the database": "matches.hosting.connection:ANSWER_SECONDS",
    "Live listeners": "matches.hosting.live:MAX_LISTENERS_A_TOKEN MAX_LISTENERS",
    "Export over GraphQL": "api.matches.graphql:MAX_EXPORT",
    "Requests from an address": "api.settings:Settings.rate_limit",
    "Connections": "api.connections:MAX_CONNECTIONS_EACH MAX_CONNECTIONS",
    "Heavy requests waiting in a queue": "api.http.workload:MAX_WAITING_EACH MAX_WAITING",
    "Large bodies in memory": "api.http.bodies:MAX_HELD_EACH MAX_HELD",
    "Bodies of `/v1/verify` on disk": "api.verifying:MAX_ON_DISK_EACH MAX_ON_DISK",
    "Large exports being replayed": "api.verifying:MAX_REPLAYS",
    "Time for a request to arrive": "api.connections:REQUEST_SECONDS BYTES_A_SECOND LONGEST_SECONDS",
    "An idle connection": "api.connections:IDLE_SECONDS",
    "An answer that is not being read": "api.connections:UNREAD_SECONDS MAX_UNREAD",
    "Caches": "api.app:CACHE_BYTES api.graphql.runner:CACHE_BYTES",
    "Finishing requests at shutdown": "api.server:FINISH_SECONDS SHUTDOWN_SECONDS",
    "A ruleset's file": "rulebook.json_files:MAX_FILE_BYTES",
    "A command's `--input` file": "cli.request:MAX_INPUT",
    "A document for `umpire verify`": "authoring.streams:MAX_DOCUMENT",
    "Differences in a claim's verdict": "authoring.claims:MAX_DIFFERENCES",
}
ROWS = dict(re.findall(r"^\| (.+?) \| (.+?) \|", (ROOT / "docs/limits.md").read_text(encoding="utf-8"), re.M))


def constants(names):
    """A name without a module is in that of the name before it."""
    module = None
    for name in names.split():
        given, _, constant = name.rpartition(":")
        module = given or module
        yield pkgutil.resolve_name(f"umpire.{module}:{constant}")


@pytest.mark.parametrize("row", FIGURES)
def test_a_row_begins_with_the_figures_that_the_code_holds(row):
    held = list(constants(FIGURES[row]))
    figures = re.findall(r"(\d[\d,]*)( Mi)?", ROWS[row])
    assert [int(digits.replace(",", "")) * (2**20 if mebi else 1) for digits, mebi in figures][: len(held)] == held
