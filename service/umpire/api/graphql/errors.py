"""GraphQL errors that carry what a problem document does."""

from graphql import FieldNode, GraphQLError

from umpire.api.http.logs import log_failure
from umpire.api.http.refusals import Unexpected, headers_of
from umpire.wire.documents import JsonObject
from umpire.wire.errors import UmpireError, shortened

MAX_MESSAGE = 500


class Rejected(Exception):
    """The request cannot be run at all."""

    def __init__(self, *errors: GraphQLError) -> None:
        self.errors = list(errors)


def extensions(refusal: UmpireError) -> JsonObject:
    found: JsonObject = {"code": refusal.code, "status": refusal.status, "detail": refusal.detail}
    if refusal.errors:
        found["pointer"] = refusal.errors[0].pointer
    if wait := headers_of(refusal).get("retry-after"):
        found["retryAfter"] = int(wait)
    return found | {"errors": [vars(each) for each in refusal.errors]}


def as_error(refusal: UmpireError, nodes: list[FieldNode] | None = None, path: list[str] | None = None) -> GraphQLError:
    return GraphQLError(refusal.detail, nodes, path=path, extensions=extensions(refusal))


def with_code(error: GraphQLError, code: str) -> GraphQLError:
    """One of GraphQL's own errors, which can quote any amount of the request."""
    error.message = shortened(error.message, MAX_MESSAGE)
    error.extensions = {"code": code, "status": 400, "detail": error.message, "errors": []}
    return error


def explain_execution_error(error: GraphQLError, request_id: str) -> None:
    """Give an error of execution its code, and hide the cause of one that was not meant."""
    cause = error.original_error
    if "code" in (error.extensions or {}):
        return
    if cause is None or (isinstance(cause, GraphQLError) and (not error.path or _about_argument(cause))):
        with_code(error, "INVALID_VARIABLE")
        return
    if not isinstance(cause, UmpireError):
        log_failure(cause, request_id)
        cause = Unexpected(request_id)
    error.message, error.extensions = cause.detail, extensions(cause) | {"requestId": request_id}


def _about_argument(error: GraphQLError) -> bool:
    """A variable with a default may stand where null may not, so a null is only found when its field is reached."""
    return any(not isinstance(node, FieldNode) for node in error.nodes or ())
