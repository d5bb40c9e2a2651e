import pytest

from umpire.api.graphql.parsing import MAX_REPEATS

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
