"""From a query's text to a valid document, in bounded time."""

from itertools import combinations
from typing import Any

import graphql
from graphql import (
    DocumentNode,
    ExecutableDefinitionNode,
    FieldNode,
    FloatValueNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLError,
    GraphQLSchema,
    IntValueNode,
    OperationDefinitionNode,
    Token,
    TokenKind,
    Visitor,
    parse,
    specified_rules,
    validate,
    visit,
)
from graphql.validation.validate import ValidationAbortedError

from umpire.api.graphql.errors import Rejected, as_error, with_code
from umpire.wire.documents import MAX_NUMBER
from umpire.wire.errors import Malformed, TooLarge
from umpire.wire.model import MAX_ERRORS

MAX_QUERY = 100_000
MAX_TOKENS = 3000
MAX_REPEATS = 100
MAX_COUNTING = 100_000

# Rules that can find nothing in a query that has none of these tokens. Every rule slows the visit of every node, and
# those on variables visit them all once more.
_ONLY_WITH = {
    ("$",): (
        graphql.NoUndefinedVariablesRule,
        graphql.NoUnusedVariablesRule,
        graphql.UniqueVariableNamesRule,
        graphql.VariablesAreInputTypesRule,
        graphql.VariablesInAllowedPositionRule,
    ),
    ("defer", "stream"): (
        graphql.DeferStreamDirectiveLabel,
        graphql.DeferStreamDirectiveOnRootField,
        graphql.DeferStreamDirectiveOnValidOperationsRule,
        graphql.StreamDirectiveOnListField,
    ),
    ("@",): (graphql.KnownDirectivesRule, graphql.UniqueDirectivesPerLocationRule),
    ("...",): (graphql.KnownFragmentNamesRule, graphql.PossibleFragmentSpreadsRule),
    ("on",): (graphql.FragmentsOnCompositeTypesRule,),
    ("fragment",): (graphql.NoFragmentCyclesRule, graphql.NoUnusedFragmentsRule, graphql.UniqueFragmentNamesRule),
    ("subscription",): (graphql.SingleFieldSubscriptionsRule,),
    ("__schema", "__type"): (graphql.MaxIntrospectionDepthRule,),
}


def parse_query(text: str) -> tuple[DocumentNode, list[Token]]:
    if len(text) > MAX_QUERY:
        raise TooLarge("TOO_LARGE", f"The query is over {MAX_QUERY:,} characters. Send large values as variables.")
    try:
        document = parse(text, max_tokens=MAX_TOKENS, allow_empty_selection_sets=False)
    except GraphQLError as error:
        # On a GraphQLSyntaxError, Strawberry would close a WebSocket, and its other operations with it.
        plain = GraphQLError(error.message, source=error.source, positions=error.positions)
        raise Rejected(with_code(plain, "INVALID_SYNTAX")) from None
    tokens = []
    token = document.loc.start_token if document.loc else None
    while token:
        tokens.append(token)
        token.prev = None  # Linked both ways, the tokens of a dropped plan would wait for the garbage collector.
        token = token.next
    if any(token.kind is TokenKind.FLOAT for token in tokens):
        document = visit(document, _WholeNumbers())
    return document, tokens


def fragments_of(document: DocumentNode) -> dict[str, FragmentDefinitionNode]:
    return {each.name.value: each for each in document.definitions if isinstance(each, FragmentDefinitionNode)}


def count_operations(document: DocumentNode) -> int:
    return sum(isinstance(each, OperationDefinitionNode) for each in document.definitions)


def validation_errors(schema: GraphQLSchema, document: DocumentNode, tokens: list[Token]) -> list[GraphQLError]:
    pairs = _pairs_to_compare(document)
    if pairs is not None:
        errors = validate(schema, document, _rules_for(document, tokens, pairs), MAX_ERRORS)
        if len(errors) != 1 or not isinstance(errors[0], ValidationAbortedError):
            return [with_code(error, "INVALID_QUERY") for error in errors]
    detail = "The query repeats its fields, or nests its fragments, too often to be checked."
    return [as_error(Malformed("QUERY_TOO_COSTLY", detail))]


def _rules_for(document: DocumentNode, tokens: list[Token], pairs: int) -> list[type[graphql.ASTValidationRule]]:
    """The specified rules that could find something in this query."""
    present = {token.value or token.kind.value for token in tokens}
    needless: set[object] = set() if pairs else {graphql.OverlappingFieldsCanBeMergedRule}
    # Following the fragments of many operations can pass graphql-core's limit on work, which is itself a finding.
    if count_operations(document) == 1:
        needless.update(*(rules for signs, rules in _ONLY_WITH.items() if present.isdisjoint(signs)))
    return [rule for rule in specified_rules if rule not in needless]


def _pairs_to_compare(document: DocumentNode) -> int | None:
    """Validation compares each two fields that share a place in the answer, and each two fragments that meet.

    Its own limit lets that take a second. This counts the pairs first, and gives None if there are too many.
    """
    fragments = fragments_of(document)
    places = [(each.selection_set,) for each in document.definitions if isinstance(each, ExecutableDefinitionNode)]
    seen: set[frozenset[int]] = set()
    pairs: set[tuple[int, int]] = set()
    steps = 0
    while places:
        fields: dict[str, list[Any]] = {}
        spread: dict[str, Any] = {}
        waiting: list[Any] = [node for selections in places.pop() for node in selections.selections]
        for node in waiting:
            if isinstance(node, FieldNode):
                fields.setdefault((node.alias or node.name).value, []).append(node)
            elif not isinstance(node, FragmentSpreadNode):
                waiting += node.selection_set.selections
            elif node.name.value in fragments and node.name.value not in spread:
                waiting.append(spread.setdefault(node.name.value, fragments[node.name.value]))
        groups = [*fields.values(), [*spread.values()]]
        steps += len(waiting) + sum(len(group) ** 2 for group in groups) // 2
        if steps > MAX_COUNTING:
            return None
        for group in groups:
            pairs.update(combinations(sorted(set(map(id, group))), 2))
        if len(pairs) > MAX_REPEATS * (MAX_REPEATS - 1) // 2:
            return None
        for group in fields.values():
            inner = {id(node.selection_set): node.selection_set for node in group if node.selection_set}
            if inner and frozenset(inner) not in seen:
                seen.add(frozenset(inner))
                places.append(tuple(inner.values()))
    return len(pairs)


class _WholeNumbers(Visitor):
    """`4.0` is 4 in a query's text, as it is in a variable and over REST."""

    def enter_float_value(self, node: FloatValueNode, *_: object) -> IntValueNode | None:
        number = float(node.value)
        whole = number.is_integer() and abs(number) <= MAX_NUMBER
        return IntValueNode(value=str(int(number)), loc=node.loc) if whole else None
