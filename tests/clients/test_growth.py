"""What a client was generated against still holds: the released schemas and OpenAPI document only grow."""

import json
import re
import tarfile
from functools import cache

import pytest
from graphql import DangerousChangeType, build_schema, find_breaking_changes, find_dangerous_changes, is_non_null_type

from tests.support import ROOT, referee
from tools.release import RELEASED
from umpire.api.declarations import Keep, features
from umpire.api.service import Service

FIRST, LATEST = 0, -1
WIDER = {"minimum": min, "minLength": min, "minItems": min, "maximum": max, "maxLength": max, "maxItems": max}
OPENAPI = "openapi/openapi.json"
SENT = ("-input.json", "-request.json", "/army.json", "/claim.json", "/records.json", "/ruleset.json")


@cache
def released(which=LATEST):
    archives = sorted(RELEASED.glob("schemas-*.tar.gz"), key=lambda file: [*map(int, re.findall(r"\d+", file.name))])
    with tarfile.open(archives[which]) as archive:
        return {each.name: archive.extractfile(each).read() for each in archive if each.isfile()}


def both(name, which=LATEST):
    return released(which)[name].decode(), (ROOT / name).read_text(encoding="utf-8")


class Comparison:
    """Of two documents, each as its paths and its schemas by name."""

    def __init__(self, old, new):
        self._old, self._new, self._seen = old, new, set()

    def losses(self):
        yield from (f"{name} is gone" for name in self._old if name not in self._new)
        for path in (name for name in self._old if name.startswith("/") and name in self._new):
            for method, old in self._old[path].items():
                yield from self._route(f"{method} {path}", old, self._new[path].get(method))

    def _route(self, at, old, new):
        if not new or new["operationId"] != old["operationId"]:
            yield f"{at} is gone"
            return
        yield from self.schema(at, as_object(old["parameters"]), as_object(new["parameters"]), sent=True)
        for status, body in [("body", old.get("requestBody", {})), *old["responses"].items()]:
            now = new.get("requestBody", {}) if status == "body" else new["responses"].get(status, {})
            for media_type, content in body.get("content", {}).items():
                schema = now.get("content", {}).get(media_type, {}).get("schema")
                yield from self.schema(f"{at} {status}", content["schema"], schema, sent=status == "body")

    def schema(self, at, old, new, sent):
        if new is None:
            yield f"{at} is gone"
            return
        if (key := (sent, old.get("$ref"), new.get("$ref"))) in self._seen and all(key[1:]):
            return
        self._seen.add(key)
        olds, news = choices(old, self._old), choices(new, self._new)
        # A request may take more kinds of value than it did, and an answer may give fewer.
        narrow, wide = (olds, news) if sent else (news, olds)
        if any("type" not in each for each in wide):
            return
        for each in narrow:
            partners = [other for other in wide if other["type"] == each.get("type")]
            pairs = [(each, other) if sent else (other, each) for other in partners]
            found = [list(self._same_type(at, *pair, sent)) for pair in pairs]
            yield from min(found, key=len, default=[f"{at} has changed its type"])

    def _same_type(self, at, old, new, sent):
        required = set(old.get("required", ())), set(new.get("required", ()))
        yield from (f"{at}.{name} is now required" for name in required[1] - required[0] if sent)
        yield from (f"{at}.{name} may be missing" for name in required[0] - required[1] if not sent)
        if "enum" in new:
            yield from (f"{at} lacks {value}" for value in old.get("enum", ["free values"]) if value not in new["enum"])
        for bound, wider in WIDER.items():
            if sent and bound in new and (bound not in old or wider(old[bound], new[bound]) != new[bound]):
                yield f"{at} has a tighter {bound}"
        for name, field in old.get("properties", {}).items():
            yield from self.schema(f"{at}.{name}", field, new.get("properties", {}).get(name), sent)
        for part in ("items", "additionalProperties"):
            if isinstance(old.get(part), dict):
                yield from self.schema(f"{at}[]", old[part], new.get(part), sent)


def choices(schema, named):
    if "$ref" in schema:
        return choices(named[schema["$ref"].rpartition("/")[2]], named)
    if isinstance(schema.get("type"), list):
        return [schema | {"type": each} for each in schema["type"]]
    return [each for choice in schema["anyOf"] for each in choices(choice, named)] if "anyOf" in schema else [schema]


def as_object(parameters):
    required = [each["name"] for each in parameters if each["required"]]
    return {"type": "object", "properties": {each["name"]: each["schema"] for each in parameters}, "required": required}


def parts(openapi):
    document = json.loads(openapi)
    return document["paths"] | document["components"]["schemas"]


def test_the_graphql_schema_only_grows():
    old, new = (build_schema(text, assume_valid=True) for text in both("schema/schema.graphql"))
    defaults = (
        each for each in find_dangerous_changes(old, new) if each.type is DangerousChangeType.ARG_DEFAULT_VALUE_CHANGE
    )
    assert [each.description for each in (*find_breaking_changes(old, new), *defaults)] == []


def test_a_new_mutation_that_writes_can_fail_without_hiding_the_answers_before_it():
    texts = both("schema/schema.graphql", FIRST)
    old, new = (build_schema(text, assume_valid=True).mutation_type.fields for text in texts)
    mutations = (
        field for feature in features(Service(referee())) for field in (*feature.mutations, *feature.typed_mutations())
    )
    writing = [field.name for field in mutations if field.keep is Keep.NOTHING and field.name not in old]
    assert writing
    assert [name for name in writing if is_non_null_type(new[name].type)] == []


def test_the_openapi_document_only_grows():
    assert list(Comparison(*map(parts, both(OPENAPI))).losses()) == []


def test_the_json_schemas_only_grow():
    names = [name for name in released() if name.startswith("schema/") and name.endswith(".json")]
    losses = []
    for name in names:
        old, new = map(json.loads, both(name))
        losses += Comparison(old.get("$defs", {}), new.get("$defs", {})).schema(name, old, new, name.endswith(SENT))
    assert len(names) >= 110
    assert losses == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda document: document.pop("/v1/search"),
        lambda document: document["/v1/search"]["get"]["parameters"].pop(),
        lambda document: document["RollOutcome"]["properties"].pop("total"),
        lambda document: document["RollOutcome"]["required"].pop(),
        lambda document: document["RollOutcome"]["properties"]["total"].update(type="string"),
        lambda document: document["RollOutcome"]["properties"]["total"].update(type=["integer", "null"]),
        lambda document: document["RollInput"].update(required=["table"]),
        lambda document: document["GameLengthInput"]["properties"]["turn"].update(minimum=4),
        lambda document: document["Status"]["enum"].pop(),
    ],
)
def test_a_loss_is_noticed(damage):
    damaged = parts(released()[OPENAPI])
    damage(damaged)
    assert any(Comparison(parts(released()[OPENAPI]), damaged).losses())
