"""The base of every input, outcome and record."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated, Any, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails, PydanticCustomError

from umpire.wire.documents import Json, JsonObject, plain, write_json
from umpire.wire.errors import FieldError, Malformed, did_you_mean, pointer, quoted

MAX_ERRORS = 20

Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"\S")]
Inches = Annotated[float, Field(ge=0, le=10_000)]
Points = Annotated[int, Field(ge=0, le=1_000_000)]
# Outcomes, and what is exported, are hashed. So a field that a release adds to one is left out while it is null.
OMIT_NULL = Field(exclude_if=lambda value: value is None)


class Code(StrEnum):
    """An enum whose `auto()` values are its members' names."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return name

    @property
    def words(self) -> str:
        """The code as it is said in a sentence."""
        return self.value.replace("_", " ").lower()


class Model(BaseModel):
    """An immutable document: snake_case in Python, camelCase in JSON, described by its docstrings."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
        defer_build=True,
    )

    @classmethod
    def read(cls, document: Json, *, at: str = "", context: object = None) -> Self:
        """Read JSON strictly ("4" and true are not numbers), or raise Malformed with pointers below `at`."""
        try:
            return cls.model_validate_json(write_json(plain(document)), strict=True, by_name=False, context=context)
        except ValidationError as error:
            # A misspelt field is also a missing one, and the misspelling is the cause.
            found = sorted(
                filter(_is_a_cause, error.errors(include_url=False)), key=lambda item: item["type"] != "extra_forbidden"
            )
            raise Malformed.of([_field_error(cls, item, at) for item in found[:MAX_ERRORS]]) from None

    def as_json(self, *, defaults: bool = True) -> JsonObject:
        document: JsonObject = plain(self.model_dump(mode="json", exclude_defaults=not defaults))
        return document


def invalid(code: str, detail: str, *below: str | int) -> PydanticCustomError:
    """The error for a validator to raise. `below` leads from what it validates to the field at fault."""
    return PydanticCustomError("umpire", "{detail}", {"code": code, "detail": detail, "below": below})


_CODES = {
    "missing": "MISSING_FIELD",
    "enum": "UNKNOWN_VALUE",
    "literal_error": "UNKNOWN_VALUE",
    "string_pattern_mismatch": "INVALID_TEXT",
    **dict.fromkeys(("greater_than", "greater_than_equal", "less_than", "less_than_equal"), "OUT_OF_RANGE"),
    **dict.fromkeys(("too_long", "string_too_long"), "TOO_LONG"),
    **dict.fromkeys(("too_short", "string_too_short"), "TOO_SHORT"),
}


def _is_a_cause(error: ErrorDetails) -> bool:
    """A list whose items are refused is also reported as too short, though enough were sent."""
    return error["type"] != "too_short" or len(error["input"]) < error["ctx"]["min_length"]


def _field_error(model: type[Model], error: ErrorDetails, at: str) -> FieldError:
    path, kind, context = error["loc"], error["type"], error.get("ctx", {})
    where = at + pointer(*path)
    if kind == "umpire":
        return FieldError(where + pointer(*context["below"]), context["code"], context["detail"])
    if kind == "extra_forbidden":
        name = str(path[-1])
        hint = did_you_mean(name, _field_names(model, path[:-1]))
        return FieldError(where, "UNKNOWN_FIELD", f"There is no field {quoted(name)}.{hint}")
    detail = re.sub(r"^(Input|Tuple|String) should", "This should", error["msg"]).replace(" after validation", "") + "."
    if kind == "missing":
        detail = "This field is required."
    elif kind == "string_pattern_mismatch" and context["pattern"] == r"\S":
        detail = "This should not be blank."
    elif kind == "enum" and isinstance(error["input"], str):
        detail += did_you_mean(error["input"], context["expected"].split("'")[1::2])
    return FieldError(where, _CODES.get(kind, "WRONG_TYPE"), detail)


def _field_names(model: type[Model], path: tuple[str | int, ...]) -> list[str]:
    for part in path:
        for field in model.model_fields.values():
            if field.alias == part:
                model = next(models_in(field.annotation), model)
                break
    return [field.alias or name for name, field in model.model_fields.items()]


def models_in(annotation: Any) -> Iterator[type[Model]]:
    if isinstance(annotation, type) and issubclass(annotation, Model):
        yield annotation
    for argument in get_args(annotation):
        yield from models_in(argument)
