import re
from random import Random

import pytest
from graphql import specified_rules, validate

from tests.api.graphql.queries import Query
from umpire.api.graphql import parsing
from umpire.api.graphql.errors import Rejected, with_code
from umpire.api.graphql.parsing import MAX_REPEATS, parse_query, validation_errors
from umpire.wire.model import MAX_ERRORS

GAME_LENGTH = 'resolveGameLength(ruleset: "mayhem-40k", input: {{turn: {}}}, dice: {{faces: [2.0]}}) {{ receipt }}'


@pytest.mark.parametrize("query", ["{}", "{ rulesets {} }", "{ ... {} }", "{ ...F } fragment F on Query {}"])
def test_a_selection_of_nothing_is_a_syntax_error(api, query):
    assert api.error(query)["code"] == "INVALID_SYNTAX"


@pytest.mark.parametrize("written", ["5.0", "5e0", "50e-1"])
def test_a_whole_number_may_be_written_with_a_point(api, written):
    assert api.data(f"mutation {{ a: {GAME_LENGTH.format(written)} }}")["a"]["receipt"]["input"] == {"turn": 5}


def test_a_fraction_is_no_whole_number(api):
    refusal = api.error(f"mutation {{ {GAME_LENGTH.format(5.5)} }}")
    assert (refusal["code"], refusal["pointer"]) == ("WRONG_TYPE", "/input/turn")


def test_a_field_may_be_repeated_up_to_the_limit(api):
    assert api.data("{" + " __typename" * MAX_REPEATS + " }") == {"__typename": "Query"}
    assert api.error("{" + " __typename" * (MAX_REPEATS + 1) + " }")["code"] == "QUERY_TOO_COSTLY"


def test_repeats_are_counted_through_fragments_and_subfields(api):
    spreads = " ".join(f"...F{n}" for n in range(150))
    fragments = " ".join(f"fragment F{n} on Query {{ rulesets {{ totalCount }} }}" for n in range(150))
    assert api.error(f"{{ {spreads} }} {fragments}")["code"] == "QUERY_TOO_COSTLY"


@pytest.mark.parametrize(
    "query",
    [
        'query ($v: String = "coc") { ruleset(id: $v) { id } }',
        'query ($v: String = "x") { ruleset(id: "coc") { rule(id: $v) { id } } }',
        "query ($v: Boolean = true) { rulesets { totalCount @skip(if: $v) } }",
        "query ($v: Boolean = true) { rulesets @skip(if: $v) { totalCount } }",
        f"mutation ($v: Int = 5) {{ {GAME_LENGTH.format('$v')} }}",
    ],
)
def test_a_null_for_a_variable_with_a_default_is_the_clients_fault(api, query):
    assert api.error(query, v=None)["code"] == "INVALID_VARIABLE"


# Each breaks a rule that is left out for some queries, with as few of the other rules' tokens as it can.
FAULTY = [
    "{ ruleset(id: $v) { id } }",
    "query ($v: Int) { __typename }",
    "query ($v: String!, $v: String!) { ruleset(id: $v) { id } }",
    "query ($v: Ruleset) { ruleset(id: $v) { id } }",
    "query ($v: Int!) { ruleset(id: $v) { id } }",
    "{ ... @defer(label: 1) { __typename } }",
    "mutation { ... @defer { __typename } }",
    'subscription { match(id: "a") { players @stream } }',
    "{ rulesets @stream { totalCount } }",
    "{ __typename @none }",
    "{ __typename @skip(if: true) @skip(if: true) }",
    "{ ...F }",
    "{ ... on Ruleset { id } }",
    "{ ... on Int { id } }",
    "{ ...F } fragment F on Query { ...F }",
    "{ __typename } fragment F on Query { __typename } fragment F on Query { __typename }",
    'subscription { a: match(id: "a") { id } b: match(id: "a") { id } }',
    "{ __schema { types { fields { type { fields { type { fields { name } } } } } } } }",
    '{ __type(name: "Query") { fields { type { fields { type { fields { name } } } } } } }',
    "{ a: __typename a: rulesets { totalCount } }",
]


@pytest.fixture
def schema(api):
    return api.app.graphql.transport.runner.schema.core


def assert_same_errors_as_all_rules(schema, text):
    document, tokens = parse_query(text)
    expected = [with_code(error, "INVALID_QUERY").formatted for error in validate(schema, document, None, MAX_ERRORS)]
    assert [error.formatted for error in validation_errors(schema, document, tokens)] == expected, text
    return bool(expected)


def test_every_rule_that_can_be_left_out_still_finds_its_fault(schema):
    assert all(assert_same_errors_as_all_rules(schema, text) for text in FAULTY)
    broken = {rule for rule in specified_rules for text in FAULTY if validate(schema, parse_query(text)[0], [rule])}
    assert broken >= {rule for rules in parsing._ONLY_WITH.values() for rule in rules}


def test_spoilt_queries_have_the_errors_that_all_the_rules_find(schema):
    random, roots, results = Random(1), {"ruleset": [{"id": "coc-40k"}], "rulesets": [{}]}, []
    spare = [word for text in FAULTY for word in text.split()]
    while len(results) < 300:
        text = random.choice(FAULTY) if random.random() < 0.5 else Query(schema, random, "query", roots).text
        words = re.findall(r"[{}()]|[^\s{}()]+", text)
        for _ in range(random.randint(0, 2)):
            place = random.randrange(len(words))
            words[place : place + random.randint(0, 1)] = random.choices(spare + words, k=random.randint(0, 1))
        try:
            results.append(assert_same_errors_as_all_rules(schema, " ".join(words)))
        except Rejected:
            continue
    assert 30 < results.count(False) < results.count(True)


def test_many_operations_that_share_many_spreads_are_too_costly(api):
    operations = " ".join(f"query Q{a}_{b} {{ ...F{a} ...F{b} }}" for a in range(15) for b in range(a))
    fragments = " ".join(f"fragment F{n} on Query {{ ...G }}" for n in range(15))
    shared = f"fragment G on Query {{ rulesets {{ {'...H ' * 600} }} }}"
    shared += " fragment H on RulesetConnection { totalCount }"
    assert api.error(f"{operations} {fragments} {shared}")["code"] == "QUERY_TOO_COSTLY"
