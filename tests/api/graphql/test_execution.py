"""The compiled plan against Strawberry running the whole query, which also checks each value against its type."""

from collections import Counter
from itertools import product
from random import Random

import pytest
from graphql import DocumentNode, get_named_type, get_variable_values, is_leaf_type

from tests.api.graphql.queries import ARGUMENTS, Query
from tests.api.support import running
from tests.support import COC, MAYHEM, referee
from umpire.api.declarations import Feature, Field
from umpire.api.examples import examples_of
from umpire.api.graphql.errors import Rejected
from umpire.api.graphql.execution import Execution
from umpire.api.graphql.plans import Planner
from umpire.api.http.call import Call
from umpire.api.shapes import pascal
from umpire.rulebook.manifest import LISTS
from umpire.wire.errors import NotFound
from umpire.wire.model import Model


@pytest.fixture(scope="module")
def planner(api):
    return Planner(api.app.graphql.transport.runner.schema, referee().library)


@pytest.fixture
def schema(api):
    return api.app.graphql.transport.runner.schema.core


@pytest.fixture
def agree(api, planner):
    """Runs a plan both ways, and gives how the answer on which they agree ends."""

    def check(plan, variables):
        call = Call(api.app.service, {"headers": []}, None, "", "")
        try:
            compiled = Execution(plan, call, variables).run()
        except Rejected as rejection:
            compiled = rejection
        if isinstance(compiled, Rejected):
            stock = plan.schema.execute_valid(document_of(plan), variables, None, "")
            assert [each.formatted for each in compiled.errors][-len(stock.errors) :] == [
                each.formatted for each in stock.errors
            ]
            return "rejected"
        stock = Execution(plan, call, variables)
        assert in_order(compiled.data) == in_order(stock.run_with_strawberry(plan.operation.selection_set))
        assert [each.formatted for each in compiled.errors] == [each.formatted for each in stock.errors]
        assert all(each.extensions["status"] < 500 for each in stock.errors)
        return "whole" if not stock.errors else "null" if compiled.data is None else "partial"

    return check


def document_of(plan):
    return DocumentNode(definitions=(plan.operation, *plan.fragments.values()))


def in_order(value):
    if isinstance(value, dict):
        return [(key, in_order(item)) for key, item in value.items()]
    return [in_order(item) for item in value] if isinstance(value, list) else value


def requests_of(operation):
    for ruleset in map(referee().library.ruleset, (MAYHEM, COC)):
        for _, example in examples_of(operation, ruleset):
            yield {"ruleset": ruleset.id, "input": example.input, "dice": {"faces": list(example.faces)}}


def readings():
    def sets(**names):
        return [dict(zip(names, each, strict=True)) for each in product(*(ARGUMENTS[n] for n in names.values()))]

    return {
        "ruleset": sets(id="ruleset"),
        "rulesets": sets(first="first"),
        "record": sets(ref="ref", ruleset="ruleset"),
        "search": sets(text="text", first="first"),
        "oddsRoll": [{"ruleset": COC, "input": {"expression": each}} for each in ("d6", "d3", "d")],
        "__typename": [{}],
    }


def plays():
    found = {f"resolve{pascal(name)}": list(requests_of(name)) for name in ("roll", "shooting", "bid", "leadership")}
    wrong = [{"ruleset": MAYHEM, "input": input} for input in ({"expression": 6}, {"expression": "d"}, {"none": 1})]
    return found | {"resolveRoll": [*found["resolveRoll"], *wrong]}


@pytest.mark.parametrize(("operation", "roots"), [("query", readings), ("mutation", plays)])
def test_generated_queries_get_the_same_answers_both_ways(schema, planner, agree, operation, roots):
    random, roots, endings = Random(40_000), roots(), Counter()
    for _ in range(120):
        query = Query(schema, random, operation, roots)
        plan = planner.plan(query.text, None, query.variables)
        flipped = {name: not value if isinstance(value, bool) else value for name, value in query.variables.items()}
        for variables in (query.variables, flipped):
            endings[agree(plan, variables)] += 1
    assert endings["whole"] > 60
    assert endings.keys() >= {"rejected", "null", "partial" if operation == "query" else "whole"}


def everything(kind, depth=0):
    """A selection of every field at every depth, following each link one step."""
    kind = get_named_type(kind)
    if is_leaf_type(kind):
        return ""
    if depth and "provenance" in kind.fields:
        return "{ ref __typename }"
    fields = (f"{name} {everything(field.type, depth + 1)}" for name, field in kind.fields.items() if not field.args)
    return "{ " + " ".join(fields) + " }"


@pytest.fixture
def unlimited(monkeypatch):
    monkeypatch.setattr("umpire.api.graphql.cost.MAX_COST", float("inf"))


@pytest.mark.parametrize("name", LISTS)
def test_every_field_of_every_record_resolves(schema, planner, agree, unlimited, name):
    selection = everything(schema.type_map[LISTS[name][1].__name__])
    text = f"query ($id: String!) {{ ruleset(id: $id) {{ {name}(first: 1000) {{ nodes {selection} }} }} }}"
    plan = planner.plan(text, None, None)
    assert [agree(plan, {"id": ruleset}) for ruleset in (MAYHEM, COC)] == ["whole", "whole"]


@pytest.mark.parametrize("operation", referee().operations)
def test_every_field_of_every_resolution_resolves(schema, planner, agree, unlimited, operation):
    name = f"resolve{pascal(operation)}"
    field = schema.mutation_type.fields[name]
    text = f"""mutation ($ruleset: String!, $input: {field.args["input"].type}, $dice: DiceRequestInput) {{
        {name}(ruleset: $ruleset, input: $input, dice: $dice) {everything(field.type)}
    }}"""
    plan = planner.plan(text, None, None)
    assert {agree(plan, request) for request in requests_of(operation)} <= {"whole"}


def test_an_answer_without_errors_never_reaches_strawberry(api, monkeypatch):
    monkeypatch.delattr(Execution, "run_with_strawberry")
    query = """query ($no: Boolean = false) { __typename ...F a: record(ref: "mayhem-40k/ambush") @skip(if: $no) {
        __typename globalId ... on Stratagem { timing rulings { id } } } }
        fragment F on Query { rulesets { totalCount } }"""
    assert api.data(query)["a"]["__typename"] == "Stratagem"


def test_variables_that_the_plan_takes_unchecked_are_of_their_types(schema, planner):
    text = 'mutation ($in: ShootingInput!) { resolveShooting(ruleset: "", input: $in) { status } }'
    plan, random, taken = planner.plan(text, None, None), Random(40_000), Counter()
    strangers = [None, True, 1, 1.5, 2**31, "text", "HQ", [], [None], [1], {}, {"none": 1}]

    def damaged(value):
        if random.random() < 0.06:
            return random.choice(strangers)
        if isinstance(value, dict):
            return {key: damaged(item) for key, item in value.items() if random.random() > 0.03}
        return [damaged(item) for item in value] if isinstance(value, list) else value

    for request in list(requests_of("shooting")) * 40:
        sent = {"in": damaged(request["input"])}
        refused = isinstance(get_variable_values(schema, plan.operation.variable_definitions, sent), list)
        taken[plan.surely_accepts(sent), refused] += 1
    assert taken[True, True] == 0
    assert min(taken[True, False], taken[False, True]) > 20


class Tally(Model):
    """A count."""

    count: int
    """The count."""


@pytest.mark.parametrize("waits", [False, True])
def test_each_mutation_runs_once_and_in_order_whatever_fails(waits):
    ran = []

    def count(*_):
        ran.append(len(ran) + 1)
        return {"count": ran[-1]}

    async def count_later(*_):
        return count()

    def fail(*_):
        raise NotFound("UNKNOWN_RECORD", "There is none.")

    mutations = [
        Field("count", "Counts.", count_later if waits else count, Tally),
        Field("mayFail", "Fails.", fail, int, nullable=True),
        Field("fail", "Fails.", fail, int),
    ]
    below = Field("broken", "Fails.", fail, int, on=Tally, nullable=True)
    with running(Feature("Counting", "", mutations=mutations, queries=[below])) as api:
        answer = api.graphql("mutation { a: count { count broken } mayFail b: count { count } }")
        assert answer["data"] == {"a": {"count": 1, "broken": None}, "mayFail": None, "b": {"count": 2}}
        assert [error["path"] for error in answer["errors"]] == [["a", "broken"], ["mayFail"]]
        assert api.graphql("mutation { a: count { count } fail b: count { count } }")["data"] is None
    assert ran == [1, 2, 3]
