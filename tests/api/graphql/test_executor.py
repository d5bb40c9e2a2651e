"""Our shortcuts against graphql-core's own way, which checks each value against its type."""

import pytest
from graphql import get_named_type, is_leaf_type, parse

from tests.support import COC, MAYHEM, referee
from umpire.api.examples import examples_of
from umpire.api.graphql import executor
from umpire.api.graphql.executor import Execution
from umpire.api.graphql.schema import Checked
from umpire.api.http.call import Call
from umpire.api.shapes import pascal
from umpire.rulebook.manifest import LISTS


def everything(kind, depth=0):
    """A selection of every field at every depth, following each link one step."""
    kind = get_named_type(kind)
    if is_leaf_type(kind):
        return ""
    if depth and "provenance" in kind.fields:
        return "{ ref __typename }"
    return "{ " + " ".join(f"{name} {everything(field.type, depth + 1)}" for name, field in kind.fields.items()) + " }"


@pytest.fixture
def schema(api):
    return api.app.graphql.runner.schema


@pytest.fixture
def agree(api, schema, monkeypatch):
    def run(query, variables, selections):
        call = Call(api.app.service, {"headers": []}, "", "")
        extensions = {"execution": Execution(variables, selections, None)}
        result = schema.execute_sync(query, variables, call, operation_extensions=extensions)
        assert not result.errors
        return result.data

    def check(text, **variables):
        query = Checked(text)
        query.document = parse(text)
        quick = run(query, variables, {})
        with monkeypatch.context() as patch:
            patch.setattr(executor, "LEAVES", "none")
            assert quick == run(query, variables, None)

    return check


@pytest.mark.parametrize("name", LISTS)
def test_every_field_of_every_record_resolves(schema, agree, name):
    selection = everything(schema.core.type_map[LISTS[name][1].__name__])
    for ruleset in (MAYHEM, COC):
        agree(f'{{ ruleset(id: "{ruleset}") {{ {name}(first: 1000) {{ nodes {selection} }} }} }}')


@pytest.mark.parametrize("operation", referee().operations)
def test_every_field_of_every_resolution_resolves(schema, agree, operation):
    name = f"resolve{pascal(operation)}"
    field = schema.core.mutation_type.fields[name]
    query = f"""mutation ($ruleset: String!, $input: {field.args["input"].type}, $dice: DiceRequestInput) {{
        {name}(ruleset: $ruleset, input: $input, dice: $dice) {everything(field.type)}
    }}"""
    for ruleset in map(referee().library.ruleset, (MAYHEM, COC)):
        for _, example in examples_of(operation, ruleset):
            agree(query, ruleset=ruleset.id, input=example.input, dice={"faces": list(example.faces)})
