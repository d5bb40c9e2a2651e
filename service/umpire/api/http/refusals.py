"""The refusals that only a server makes, and the document that carries any refusal."""

from http import HTTPStatus

from umpire.wire.documents import JsonObject
from umpire.wire.errors import UmpireError
from umpire.wire.model import Model


class FieldProblem(Model):
    """One thing wrong with one field."""

    pointer: str
    """A JSON pointer to the field in the body, or a slash and the name of a query parameter."""
    code: str
    """A stable code for what is wrong."""
    detail: str
    """What is wrong, in words."""


class Problem(Model):
    """Why a request was refused (RFC 9457)."""

    type: str
    """Always `about:blank`: the `code` tells problems apart."""
    title: str
    """The name of the HTTP status."""
    status: int
    """The HTTP status."""
    code: str
    """A stable code for the cause."""
    detail: str
    """The cause, in words."""
    errors: tuple[FieldProblem, ...]
    """Each field at fault."""
    request_id: str
    """Finds the request in the server's log."""


class WrongMethod(UmpireError):
    status = 405

    def __init__(self, detail: str, allowed: str) -> None:
        super().__init__("METHOD_NOT_ALLOWED", detail)
        self.headers = {"allow": allowed}


class TooSlow(UmpireError):
    status = 408


class HeadTooLarge(UmpireError):
    status = 431


class WrongMediaType(UmpireError):
    status = 415


class Unexpected(UmpireError):
    status = 500

    def __init__(self, request_id: str) -> None:
        super().__init__(
            "INTERNAL_ERROR", f"Umpire failed. Its operator can find why under the request id {request_id}."
        )


def status_phrase(status: int) -> str:
    """A status's name in RFC 9110, which Python uses only from 3.13."""
    return {413: "Content Too Large", 422: "Unprocessable Content"}.get(status) or HTTPStatus(status).phrase


def problem(error: UmpireError, request_id: str) -> JsonObject:
    return {
        "type": "about:blank",
        "title": status_phrase(error.status),
        "status": error.status,
        "code": error.code,
        "detail": error.detail,
        "errors": [vars(each) for each in error.errors],
        "requestId": request_id,
    }


def headers_of(error: UmpireError) -> dict[str, str]:
    challenge = {"www-authenticate": "Bearer"} if error.status == 401 else {}
    return challenge | getattr(error, "headers", {})
