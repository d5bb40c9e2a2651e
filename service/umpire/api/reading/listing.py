"""Declaring the endpoints and fields that only read, whose answers can all be kept."""

from collections.abc import Callable
from typing import Any

from umpire.api.declarations import Endpoint, Field, Keep
from umpire.api.http.call import Call

_PATH_PARAMETERS = {
    "ruleset": "The ruleset's id for its newest version, or `id@version` for one that never changes.",
    "id": "The record's id, name or alias, in any letter case.",
    "owner": "The first half of the ref: the ruleset that defines the record.",
    "operation": "The operation's name.",
}


class Reading:
    def __init__(self, *, immutable: bool) -> None:
        self.endpoints: list[Endpoint] = []
        self.fields: list[Field] = []
        self._caching: dict[str, Any] = {"keep": Keep.ANSWER, "immutable": immutable}

    def get(self, path: str, handler: Callable[[Call], Any], name: str, description: str, **more: Any) -> None:
        parameters = {key: text for key, text in _PATH_PARAMETERS.items() if f"{{{key}}}" in path}
        self.endpoints.append(Endpoint("GET", path, handler, name, description, parameters, **self._caching, **more))

    def field(self, name: str, description: str, resolve: Callable[..., Any], answer: Any, **more: Any) -> None:
        self.fields.append(Field(name, description, resolve, answer, **self._caching, **more))
