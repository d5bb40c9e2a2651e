"""Strawberry types derived from the models.

`strawberry.pydantic` resolves from model instances and builds a validator and a dataclass for every type at the start.
The engine answers in plain JSON and checks its own input, so the definitions are written here directly.
"""

import dataclasses
import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from types import UnionType
from typing import Any, NamedTuple, NewType, Union, get_args, get_origin

import strawberry
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python
from strawberry.annotation import StrawberryAnnotation
from strawberry.scalars import JSON
from strawberry.types.arguments import StrawberryArgument
from strawberry.types.base import StrawberryList, StrawberryObjectDefinition, StrawberryOptional
from strawberry.types.field import StrawberryField
from strawberry.types.scalar import ScalarDefinition

from umpire.api.declarations import Feature, Field
from umpire.api.graphql.nodes import Node, cited_record, global_id, linked_records
from umpire.api.shapes import Shape, Typed, as_typed, has_required_fields, innermost, unwrapped
from umpire.engine.documents import Odds
from umpire.rulebook.effects import Effect
from umpire.rulebook.library import Library
from umpire.rulebook.links import link_fields
from umpire.rulebook.manifest import LISTS
from umpire.rulebook.record import Kind, Record
from umpire.rulebook.rules import Rule
from umpire.wire.documents import Json, JsonObject
from umpire.wire.model import Code, Model

Choice = NewType("Choice", object)
SCALARS: dict[object, ScalarDefinition] = {
    Choice: strawberry.scalar(name="Choice", description="A flag, a whole number or a text.", serialize=lambda v: v),
}

_MODELS: dict[Kind | None, type[Record]] = {None: Record, **dict(LISTS.values())}
_SCALAR_NAMES = {int: "Int", float: "Float", bool: "Boolean", str: "String"}
_GLOBAL_ID = "A key for a client's cache. Unlike `id`, it differs between rulesets, versions, matches and sides."


class StoredField(NamedTuple):
    """A field whose value stands ready in its parent's JSON."""

    name: str
    default: Json = None


Source = StoredField | Field | Callable[[Node, Library], Json]
"""Where a field's value comes from."""


def type_of_record(record: JsonObject) -> str:
    return _MODELS[record["kind"]].__name__


class Types:
    """Derives each type once, and notes how each of its fields is resolved."""

    def __init__(self, features: Sequence[Feature]) -> None:
        self.sources: dict[tuple[str, str], Source] = {}
        self._added = [field for feature in features for field in feature.queries if field.on]
        self._model_identities = [each for feature in features for each in feature.identities.items()]
        self._identities: dict[str, Callable[[JsonObject], str]] = {}
        self._made: dict[str, tuple[object, type]] = {}
        self._fields: dict[object, StrawberryField] = {}

    def root(self, name: str, description: str, fields: Sequence[Field]) -> type:
        return self._define(
            name, name, description, lambda: (self._declared(name, each) for each in fields if not each.on)
        )

    def output(self, shape: Shape) -> type:
        typed = as_typed(shape)
        record = issubclass(typed.model, Record)
        return self._define(
            shape,
            typed.name,
            typed.description,
            lambda: self._output_fields(typed),
            is_interface=shape is Record,
            interfaces=[_definition(self.output(Record))] if record and shape is not Record else [],
            is_type_of=(lambda *_: True) if record else None,
            resolve_type=(lambda node, *_: node.type) if shape is Record else None,
        )

    def _output_fields(self, typed: Typed) -> Iterator[StrawberryField]:
        links = link_fields(typed.model) if not typed.fields else {}
        for name, field in typed.model.model_fields.items():
            alias, inner = field.alias or name, typed.fields.get(name)
            if name == "input" and (inner or issubclass(typed.model, Odds)):
                continue  # It lacks its defaults, so it is of no output type. A receipt has it.
            source: Source = StoredField(alias, _default(field))
            if typed.model is Effect and name == "rule":
                yield from self._effect_rule(field.description)
                continue
            if name in links:
                inner, source = _MODELS[links[name].kind], partial(linked_records, alias)
            elif _is_named_values(unwrapped(field.annotation)[0]):
                source = partial(_named_values, alias)
            self.sources[typed.name, alias] = source
            yield self._field(alias, self._type(field.annotation, self.output, inner), field.description)
        for model, identity in self._model_identities:
            if issubclass(typed.model, model):
                self._identities[typed.name] = identity
        if "id" in typed.model.model_fields:
            self.sources[typed.name, "globalId"] = partial(global_id, self._identities)
            yield self._field("globalId", str, _GLOBAL_ID)
        if cites := _citing_field(typed.model):
            self.sources[typed.name, "record"] = partial(cited_record, cites)
            optional = unwrapped(typed.model.model_fields[cites].annotation)[1]
            record = self._type(Record | None if optional else Record, self.output)
            yield self._field("record", record, f"The record that `{cites}` names, as the ruleset in play has it.")
        yield from (
            self._declared(typed.name, each) for each in self._added if each.on and issubclass(typed.model, each.on)
        )

    def _effect_rule(self, description: str | None) -> Iterator[StrawberryField]:
        """An effect can name any record, but released queries select the fields of a Rule from its `rule`."""
        self.sources["Effect", "record"] = partial(linked_records, "rule")
        self.sources["Effect", "rule"] = _linked_rule
        yield self._field("rule", self._type(Rule | None, self.output), "Its `record`, if that is a rule.")
        yield self._field("record", self._type(Record | None, self.output), description)

    def _declared(self, owner: str, declared: Field) -> StrawberryField:
        self.sources[owner, declared.name] = declared
        kind = self._type(declared.answer, self.output)
        annotation = StrawberryAnnotation(StrawberryOptional(kind) if declared.nullable else kind)
        field = StrawberryField(declared.name, declared.name, annotation, description=declared.description)
        field.arguments = [
            StrawberryArgument(
                each.python_name,
                each.graphql_name,
                each.type_annotation,  # type: ignore[arg-type]
                description=each.description,
                default=strawberry.UNSET if each.default is dataclasses.MISSING else each.default,
            )
            for each in (self._input_fields(as_typed(declared.arguments)) if declared.arguments else ())
        ]
        return field

    def _input(self, shape: Shape) -> type:
        typed = as_typed(shape)
        name = typed.name if typed.name.endswith("Input") else f"{typed.name}Input"
        return self._define((shape, "input"), name, typed.description, lambda: self._input_fields(typed), is_input=True)

    def _input_fields(self, typed: Typed) -> Iterator[StrawberryField]:
        for name, field in typed.model.model_fields.items():
            inner = typed.fields.get(name)
            kind, default = self._type(field.annotation, self._input, inner), _default(field)
            # Introspection cannot print open JSON as a default, so such a field is optional instead.
            if default == {}:
                kind, default = kind if inner and has_required_fields(inner) else StrawberryOptional(kind), None
            elif default is None and not field.is_required() and not isinstance(kind, StrawberryOptional):
                kind = StrawberryOptional(kind)
            yield self._field(
                field.alias or name, kind, field.description, dataclasses.MISSING if default is None else default
            )

    def _type(self, annotation: Any, derive: Callable[[Shape], type], inner: Shape | None = None) -> Any:
        """The type of an annotation, with `inner` in the place of its innermost type."""
        bare, optional = unwrapped(annotation)
        kind: Any
        if get_origin(bare) is tuple:
            kind = StrawberryList(self._type(get_args(bare)[0], derive, inner))
        elif inner or isinstance(bare, Typed) or (inspect.isclass(bare) and issubclass(bare, Model)):
            kind = derive(inner or bare)
        elif _is_named_values(bare):
            kind = StrawberryList(self._named_value(get_args(bare)[1]))
        else:
            kind = self._leaf(bare)
        return StrawberryOptional(kind) if optional else kind

    def _leaf(self, bare: Any) -> Any:
        if bare in _SCALAR_NAMES:
            return bare
        if get_origin(bare) in (Union, UnionType):
            return Choice
        if inspect.isclass(bare) and issubclass(bare, Code):
            if "__strawberry_definition__" not in vars(bare):
                strawberry.enum(bare, description=inspect.getdoc(bare))
            return vars(bare)["__strawberry_definition__"]
        return JSON

    def _named_value(self, annotation: Any) -> type:
        value = innermost(annotation)
        name = f"Named{_SCALAR_NAMES.get(value) or value.__name__}"

        def fields() -> Iterator[StrawberryField]:
            self.sources |= {(name, part): StoredField(part) for part in ("name", "value")}
            yield self._field("name", str, "Its name.")
            yield self._field("value", self._type(annotation, self.output), "Its value.")

        return self._define(name, name, "A value with its name.", fields)

    def _field(
        self, name: str, kind: Any, description: str | None, default: object = dataclasses.MISSING
    ) -> StrawberryField:
        """Most fields stand in many types, and sharing them saves megabytes."""
        key = (name, kind, description, repr(default))
        if key not in self._fields:
            annotation = StrawberryAnnotation(kind)
            self._fields[key] = StrawberryField(name, name, annotation, description=description, default=default)
        return self._fields[key]

    def _define(
        self, source: object, name: str, description: str, fields: Callable[[], Iterable[StrawberryField]], **more: Any
    ) -> type:
        if name in self._made:
            first, made = self._made[name]
            if first != source:
                raise TypeError(f"{first} and {source} would both be the GraphQL type {name}. Rename one.")
            return made
        made = type(name, (), {"__slots__": ()})
        options: dict[str, Any] = {
            "is_input": False,
            "is_interface": False,
            "interfaces": [],
            "is_type_of": None,
            "resolve_type": None,
        }
        definition = StrawberryObjectDefinition(
            name=name, description=description, origin=made, extend=False, directives=(), fields=[], **options | more
        )
        made.__strawberry_definition__ = definition  # type: ignore[attr-defined]
        self._made[name] = source, made
        # Only now, since a type's fields can lead back to it.
        definition.fields.extend(fields())
        return made


def _is_named_values(annotation: Any) -> bool:
    """Whether it is a dict of one type, which GraphQL gives as a list of names and values."""
    return get_origin(annotation) is dict and get_args(annotation)[1] is not Any


def _named_values(name: str, node: Node, _: Library) -> list[JsonObject]:
    return [{"name": key, "value": value} for key, value in (node.data.get(name) or {}).items()]


def _linked_rule(node: Node, library: Library) -> Json:
    record = linked_records("rule", node, library)
    return record if record and record["kind"] == Kind.RULE else None


def _citing_field(model: type[Model]) -> str | None:
    """The field that holds a ref: `rule` in a step, a violation and the like, or a search hit's `ref`."""
    if issubclass(model, Record) or "record" in model.model_fields:
        return None
    for name in ("rule", "ref"):
        field = model.model_fields.get(name)
        if field and name not in link_fields(model) and "ref" in (field.description or "").replace(".", " ").split():
            return name
    return None


def _definition(made: type) -> StrawberryObjectDefinition:
    definition: StrawberryObjectDefinition = vars(made)["__strawberry_definition__"]
    return definition


def _default(field: FieldInfo) -> Any:
    if field.is_required():
        return None
    default = field.get_default(call_default_factory=True)
    return default.as_json() if isinstance(default, Model) else to_jsonable_python(default)
