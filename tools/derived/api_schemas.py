"""The GraphQL SDL, the OpenAPI document, and the JSON Schemas that the API's features publish."""

from tools.derived.file_schemas import DIALECT
from tools.generate import json_text
from tools.json_schemas import Definitions
from tools.openapi import openapi
from umpire.api.declarations import features
from umpire.api.graphql.schema import Schema
from umpire.api.service import Service
from umpire.facade import load_referee


def files() -> dict[str, str]:
    referee = load_referee()
    found = features(Service(referee))
    texts = {
        "schema/schema.graphql": Schema(found).as_str() + "\n",
        "openapi/openapi.json": json_text(openapi(found, referee)),
    }
    for feature in found:
        for sent, shapes in ((True, feature.sent_schemas), (False, feature.answered_schemas)):
            for name, shape in shapes.items():
                texts[f"schema/{name}.json"] = json_text({"$schema": DIALECT, **Definitions.alone(shape, sent=sent)})
    return texts
