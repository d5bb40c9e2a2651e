from base64 import b64encode

from graphql import is_input_object_type

from tests.support import COC, MAYHEM, ROOT

ROSTER = (ROOT / "examples/rosters/dune-patrol.ros").read_bytes()


def test_every_type_with_an_id_has_a_global_id(api):
    types = api.app.graphql.transport.runner.schema.core.type_map.values()
    with_ids = [each for each in types if "id" in getattr(each, "fields", ()) and not is_input_object_type(each)]
    assert len(with_ids) > 15
    assert [each.name for each in with_ids if "globalId" not in each.fields] == []


def test_a_record_differs_between_rulesets_and_versions(api):
    query = 'query ($id: String!) { ruleset(id: $id) { globalId rule(id: "dice") { globalId } } }'
    found = [api.data(query, id=f"{id}@{version}")["ruleset"] for id in (MAYHEM, COC) for version in ("1.0.0", "1.1.0")]
    assert len({id for each in found for id in (each["globalId"], each["rule"]["globalId"])}) == 8


def test_a_record_is_the_same_however_it_is_reached(api):
    read = api.data("""{
        ruleset(id: "coc-40k") { rule(id: "Dice") { ref globalId } rules(first: 1000) { edges { node { globalId } } } }
        search(text: "dice", ruleset: "coc-40k") { nodes { record { globalId } } }
    }""")
    played = api.data("""mutation {
        resolveRoll(ruleset: "coc-40k", input: {expression: "d6"}) { trail { record { ref globalId } } }
    }""")
    rule = read["ruleset"]["rule"]
    assert played["resolveRoll"]["trail"][0]["record"] == rule
    assert {"node": {"globalId": rule["globalId"]}} in read["ruleset"]["rules"]["edges"]
    assert {"record": {"globalId": rule["globalId"]}} in read["search"]["nodes"]


def test_the_units_of_two_imports_are_apart_unless_the_armies_are_the_same(api):
    def ids(file, ruleset):
        query = "query ($r: String!, $f: String!) { roster(ruleset: $r, file: $f) { units { globalId } } }"
        return {unit["globalId"] for unit in api.data(query, r=ruleset, f=b64encode(file).decode())["roster"]["units"]}

    first = ids(ROSTER, COC)
    assert len(first) > 1
    assert first == ids(ROSTER, COC)
    assert first.isdisjoint(ids(ROSTER, MAYHEM) | ids(ROSTER.replace(b"Dune Patrol", b"Dust Patrol"), COC))
