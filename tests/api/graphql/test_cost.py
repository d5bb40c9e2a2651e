import re
from itertools import count

import pytest
from graphql import get_introspection_query

from tests.support import ROOT
from umpire.api.declarations import Field
from umpire.api.graphql import execution

STRATAGEMS = '{{ ruleset(id: "mayhem-40k") {{ stratagems{} {{ nodes {{ {} }} }} }} }}'


def cycle(times):
    return "rulings { concerns { " * times + "id" + " } }" * times


def doubling(times):
    halves = "".join(
        f"fragment F{n} on Record {{ a: rulings {{ ...F{n + 1} }} b: rulings {{ ...F{n + 1} }} }}" for n in range(times)
    )
    return f'{{ record(ref: "mayhem-40k/ambush") {{ ...F0 }} }} {halves} fragment F{times} on Record {{ id }}'


def many(field, times):
    return " ".join(f"a{number}: {field}" for number in range(times))


@pytest.mark.parametrize(
    "query",
    [
        STRATAGEMS.format("", cycle(3)),
        "query ($n: Int = 1000) " + STRATAGEMS.format("(first: $n)", cycle(2)),
        doubling(15),
        "{ " + many('oddsRoll(ruleset: "coc", input: {expression: "d6"}) { operation }', 61) + " }",
        "mutation { " + many('resolveRoll(ruleset: "coc") { status }', 151) + " }",
        "{ " + many("__schema { types { fields { name description type { name } } } }", 100) + " }",
        "{ " + many("operations { nodes { inputSchema } }", 30) + " }",
    ],
    ids=["a cycle", "a default page size", "fragments", "odds", "mutations", "introspection", "schemas"],
)
def test_a_costly_query_is_refused_before_it_runs(api, query):
    answer = api.graphql(query)
    assert "data" not in answer
    assert answer["errors"][0]["extensions"]["code"] == "QUERY_TOO_COSTLY"


def test_a_smaller_page_costs_less(api):
    assert api.data(STRATAGEMS.format("(first: 1)", cycle(2)))


def test_a_page_is_priced_by_the_value_that_is_sent_each_time(api):
    query = "query ($n: Int) " + STRATAGEMS.format("(first: $n)", cycle(2))
    assert api.error(query, n=1000)["code"] == "QUERY_TOO_COSTLY"
    assert len(api.data(query, n=1)["ruleset"]["stratagems"]["nodes"]) == 1
    assert api.error(query)["code"] == api.error(query, n=None)["code"] == "QUERY_TOO_COSTLY"
    assert api.error(query, n="1")["status"] < 500


def test_many_small_odds_fit_one_query(api):
    odds = 'oddsRoll(ruleset: "mayhem-40k", input: {expression: "d6"}) { measures { mean chances { fraction } } }'
    assert [each["measures"][0]["mean"] for each in api.data("{" + many(odds, 40) + "}").values()] == [3.5] * 40


def test_heavy_fields_stop_when_the_query_has_had_its_time(api, monkeypatch):
    monkeypatch.setattr(execution, "thread_time", count(step=3).__next__)
    odds = 'oddsRoll(ruleset: "mayhem-40k", input: {expression: "d8"}) { operation }'
    error = api.graphql("{" + many(odds, 4) + "}")["errors"][0]
    assert (error["path"], error["extensions"]["code"]) == (["a2"], "QUERY_TOO_COSTLY")


def test_the_docs_give_every_price(api):
    table = (ROOT / "docs/api.md").read_text(encoding="utf-8").partition("### Cost")[2].partition("\n## ")[0]
    prices = {
        each.price for each in api.app.graphql.transport.runner.schema.sources.values() if isinstance(each, Field)
    }
    assert {f"{price:,}" for price in prices} <= set(re.findall(r"\d+(?:,\d+)*", table))


def test_introspection_is_within_the_limit(api):
    assert api.data(get_introspection_query(input_value_deprecation=True))["__schema"]["types"]


def test_every_rule_with_its_rulings_and_examples_is_within_the_limit(api):
    fields = "id name summary provenance { origin section } rulings { id summary } examples { input faces outcome }"
    lists = " ".join(f"{name}(first: 1000) {{ nodes {{ {fields} }} }}" for name in ("rules", "tables", "rulings"))
    assert api.data(f'{{ ruleset(id: "coc-40k") {{ {lists} }} }}')["ruleset"]["rules"]["nodes"]


def test_a_deep_query_is_refused(api):
    query = '{ __type(name: "Query") { ' + "ofType { " * 20 + "name" + " }" * 22
    assert api.error(query)["code"] == "QUERY_TOO_DEEP"


@pytest.mark.parametrize(
    "query",
    [
        "{" + "a{" * 1400,
        "{" + "a " * 5000 + "}",
        "{ rulesets(first: " + "[" * 1400 + "]" * 1400 + ") { totalCount } }",
        "{ rulesets(first: " + "9" * 5000 + ") { totalCount } }",
        "{ rulesets(first: 1e999) { totalCount } }",
        "{ verify(receipt: " + "{a: " * 60 + "1" + "}" * 60 + ") { valid } }",
        "{ verify(receipt: " + "9" * 5000 + ") { valid } }",
        "{ ...F0 } "
        + "".join(f"fragment F{n} on Query {{ ...F{n + 1} }}" for n in range(360))
        + "fragment F360 on Query { __typename }",
        "{ ...F } fragment F on Query { ...F }",
        "type Mine { id: ID }",
        "subscription { none }",
    ],
    ids=range(11),
)
def test_a_pathological_query_is_refused_cleanly(api, query):
    response = api.post("/graphql", json={"query": query})
    assert response.status_code == 200
    assert response.json()["errors"][0]["extensions"]["status"] < 500
    assert len(response.content) < 10_000


@pytest.mark.parametrize(
    "query",
    [
        STRATAGEMS.format("", "id name summary"),
        '{ ruleset(id: "mayhem-40k") { rule(id: "none") { id } stratagems { nodes { id name summary } } } }',
        '{ __type(name: "Query") { fields { name description } } }',
    ],
    ids=["projected", "with an error", "introspection"],
)
def test_an_answer_that_outgrows_its_estimate_is_stopped(api, monkeypatch, query):
    monkeypatch.setattr(execution, "MAX_SPENT", 50)
    answer = api.graphql(query)
    assert (answer["data"], [error["extensions"]["code"] for error in answer["errors"]]) == (None, ["QUERY_TOO_COSTLY"])
