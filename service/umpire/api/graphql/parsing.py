"""From a query's text to a valid document, in bounded time."""

from graphql import (
    DocumentNode,
    FloatValueNode,
    GraphQLError,
    GraphQLSchema,
    IntValueNode,
    Token,
    TokenKind,
    Visitor,
    parse,
    validate,
    visit,
)
from graphql.validation.rules import overlapping_fields_can_be_merged
from graphql.validation.validate import ValidationAbortedError

from umpire.api.graphql.errors import Rejected, as_error, coded
from umpire.wire.documents import MAX_NUMBER
from umpire.wire.errors import Malformed, TooLarge
from umpire.wire.model import MAX_ERRORS

MAX_QUERY = 100_000
MAX_TOKENS = 3000
MAX_REPEATS = 100

# Each pair of fields with one name is compared, for 2 of this budget. The stock one lets that take a second.
overlapping_fields_can_be_merged.MAX_COMPLEXITY_BUDGET = MAX_REPEATS**2


def parsed(text: str) -> tuple[DocumentNode, list[Token]]:
    if len(text) > MAX_QUERY:
        raise TooLarge("TOO_LARGE", f"The query is over {MAX_QUERY:,} characters. Send large values as variables.")
    try:
        document = parse(text, max_tokens=MAX_TOKENS, allow_empty_selection_sets=False)
    except GraphQLError as error:
        # On a GraphQLSyntaxError, Strawberry would close a WebSocket, and its other operations with it.
        plain = GraphQLError(error.message, source=error.source, positions=error.positions)
        raise Rejected(coded(plain, "INVALID_SYNTAX")) from None
    tokens = []
    token = document.loc.start_token if document.loc else None
    while token:
        tokens.append(token)
        token = token.next
    if any(token.kind is TokenKind.FLOAT for token in tokens):
        document = visit(document, _WholeNumbers())
    return document, tokens


def faults(schema: GraphQLSchema, document: DocumentNode) -> list[GraphQLError]:
    errors = validate(schema, document, max_errors=MAX_ERRORS)
    if len(errors) == 1 and isinstance(errors[0], ValidationAbortedError):
        detail = "The query repeats its fields, or nests its fragments, too often to be checked."
        return [as_error(Malformed("QUERY_TOO_COSTLY", detail))]
    return [coded(error, "INVALID_QUERY") for error in errors]


class _WholeNumbers(Visitor):
    """`4.0` is 4 in a query's text, as it is in a variable and over REST."""

    def enter_float_value(self, node: FloatValueNode, *_: object) -> IntValueNode | None:
        number = float(node.value)
        whole = number.is_integer() and abs(number) <= MAX_NUMBER
        return IntValueNode(value=str(int(number)), loc=node.loc) if whole else None
