"""Matches over REST, server-sent events and GraphQL."""

from operator import itemgetter

from umpire.api.declarations import Feature
from umpire.api.matches import graphql, rest
from umpire.api.matches.moves import typed_moves
from umpire.api.service import Service
from umpire.games.match_state import MatchState
from umpire.matches.documents import CreatedMatch, JoinedMatch, MatchEvent, MatchExport


def feature(service: Service) -> Feature:
    referee = service.referee
    return Feature(
        "Matches",
        "Games between two seats, with a common log and dice that nobody picks.",
        rest.ENDPOINTS,
        graphql.QUERIES,
        graphql.MUTATIONS,
        graphql.SUBSCRIPTIONS,
        path_parameters={
            "id": "The match's id.",
            "operation": "One of the match's operations. Each also has a path of its own here, with its types.",
        },
        identities=dict.fromkeys((MatchState, CreatedMatch, JoinedMatch), itemgetter("id")),
        answered_schemas={"match-state": MatchState, "match-event": MatchEvent, "match-export": MatchExport},
        typed_endpoints=lambda: [
            *map(rest.for_move, typed_moves(referee)),
            *(rest.for_odds_of_move(move) for move in typed_moves(referee) if move.odds_input),
        ],
        typed_queries=lambda: [graphql.for_odds_of_move(move) for move in typed_moves(referee) if move.odds_input],
        typed_mutations=lambda: [graphql.for_move(move) for move in typed_moves(referee)],
    )
