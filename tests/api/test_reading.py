import json
from functools import reduce
from operator import getitem

import pytest

from tests.api.support import refusal, running
from tests.support import COC, MAYHEM, ROOT
from umpire.facade import load_referee

STRATAGEMS = f"/v1/rulesets/{MAYHEM}/stratagems"
WRITTEN = json.loads((ROOT / "data/mayhem-40k/1.0.0/stratagems.json").read_bytes())["stratagems"]


def ids(items):
    return [item["id"] for item in items]


def stratagems(api, arguments, selection="nodes { id }"):
    query = f'{{ ruleset(id: "{MAYHEM}") {{ stratagems{arguments} {{ {selection} }} }} }}'
    return api.data(query)["ruleset"]["stratagems"]


def test_the_five_rulesets_are_listed_and_two_are_playable(api):
    listed = api.read("/v1/rulesets")
    assert ids(listed["items"]) == ["coc", COC, MAYHEM, "wh40k-5e", "wh40k-7e"]
    assert ids(item for item in listed["items"] if item["playable"]) == [COC, MAYHEM]
    assert ids(api.data("{ rulesets { nodes { id } } }")["rulesets"]["nodes"]) == ids(listed["items"])


@pytest.mark.parametrize(
    ("ruleset", "path", "field", "count"),
    [
        (MAYHEM, "stratagems", "stratagems", 36),
        (COC, "movement-types", "movementTypes", 14),
        (COC, "vehicle-movements", "vehicleMovements", 5),
        (COC, "weapon-categories", "weaponCategories", 6),
        (COC, "stratagems", "stratagems", 0),
    ],
)
def test_a_list_has_the_same_records_on_both_transports(api, ruleset, path, field, count):
    listed = api.read(f"/v1/rulesets/{ruleset}/{path}")
    assert (len(listed["items"]), listed["totalCount"], listed["nextCursor"]) == (count, count, None)
    found = api.data(f'{{ ruleset(id: "{ruleset}") {{ list: {field} {{ totalCount nodes {{ id }} }} }} }}')
    assert found["ruleset"]["list"] == {"totalCount": count, "nodes": [{"id": id} for id in ids(listed["items"])]}


def test_a_list_includes_what_its_ruleset_inherits(api):
    refs = [item["ref"] for item in api.read(f"/v1/rulesets/{MAYHEM}/rules", limit=1000)["items"]]
    assert {ref.partition("/")[0] for ref in refs} == {MAYHEM, "wh40k-5e"}


@pytest.mark.parametrize("name", ["razor-wire", "Razor Wire", "RAZOR-WIRE"])
def test_a_record_is_found_by_its_id_or_name_in_any_case(api, name):
    assert api.read(f"{STRATAGEMS}/{name}")["ref"] == "mayhem-40k/razor-wire"
    query = f'query ($id: String!) {{ ruleset(id: "{MAYHEM}") {{ stratagem(id: $id) {{ id }} }} }}'
    assert api.data(query, id=name)["ruleset"]["stratagem"] == {"id": "razor-wire"}


def test_filters_select_by_structured_fields_on_both_transports(api):
    wanted = sorted(each["id"] for each in WRITTEN if (each["usage"], each["phase"]) == ("ONCE_PER_TURN", "SHOOTING"))
    assert wanted
    assert ids(api.read(STRATAGEMS, usage="ONCE_PER_TURN", phase="SHOOTING")["items"]) == wanted
    assert ids(stratagems(api, "(usage: ONCE_PER_TURN, phase: SHOOTING)")["nodes"]) == wanted


def test_a_stratagem_for_any_phase_is_usable_in_the_shooting_phase(api):
    wanted = sorted(each["id"] for each in WRITTEN if each["phase"] in ("SHOOTING", "ANY"))
    assert ids(api.read(STRATAGEMS, usableIn="SHOOTING")["items"]) == wanted


def test_filters_reach_links_effects_and_provenance(api):
    assert "flank-march" in ids(api.read(STRATAGEMS, interactsWith="Disrupted Communication")["items"])
    attacks = sorted(each["id"] for each in WRITTEN if any(effect["type"] == "ATTACK" for effect in each["effects"]))
    assert ids(api.read(STRATAGEMS, effect="ATTACK")["items"]) == attacks
    unconfirmed = api.read(f"/v1/rulesets/{COC}/rules", confirmed="false")["items"]
    assert {item["provenance"]["confirmed"] for item in unconfirmed} == {False}


def test_cursors_walk_a_list_once(api):
    seen, page = [], {"nextCursor": None}
    while not seen or page["nextCursor"]:
        page = api.read(STRATAGEMS, limit=12, **({"cursor": page["nextCursor"]} if seen else {}))
        seen.append(ids(page["items"]))
    assert [len(part) for part in seen] == [12, 12, 12]
    assert [id for part in seen for id in part] == sorted(ids(WRITTEN))


def test_a_connection_pages_forwards_and_backwards(api):
    everything, selection = (
        sorted(ids(WRITTEN)),
        "edges { cursor node { id } } pageInfo { hasNextPage hasPreviousPage }",
    )
    first = stratagems(api, "(first: 5)", selection)
    cursor = first["edges"][-1]["cursor"]
    assert first["pageInfo"] == {"hasNextPage": True, "hasPreviousPage": False}
    assert ids(stratagems(api, f'(first: 2, after: "{cursor}")')["nodes"]) == everything[5:7]
    assert ids(stratagems(api, f'(last: 2, before: "{cursor}")')["nodes"]) == everything[2:4]
    assert stratagems(api, "(last: 1)", selection)["pageInfo"] == {"hasNextPage": False, "hasPreviousPage": True}
    assert stratagems(api, "(first: 0)", "totalCount nodes { id }") == {"totalCount": 36, "nodes": []}


@pytest.mark.parametrize(
    ("query", "code", "pointer", "hint"),
    [
        ("phse=SHOOTING", "UNKNOWN_FIELD", "/phse", '"phase"'),
        ("phase=shootin", "UNKNOWN_VALUE", "/phase", '"SHOOTING"'),
        ("limit=0", "OUT_OF_RANGE", "/limit", ""),
        ("limit=ten", "WRONG_TYPE", "/limit", ""),
        (f"limit={'9' * 5000}", "WRONG_TYPE", "/limit", ""),
        ("limit=1&limit=2", "DUPLICATE_KEY", "/limit", ""),
        ("cursor=nonsense", "INVALID_CURSOR", "/cursor", ""),
        ("interactsWith=baricades", "UNKNOWN_RECORD", "/interactsWith", '"barricades"'),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_parameter_is_named(api, query, code, pointer, hint):
    response = api.get(f"{STRATAGEMS}?{query}")
    assert refusal(response) == (422, code)
    assert response.json()["errors"][0]["pointer"] == pointer
    assert hint in response.json()["detail"]


@pytest.mark.parametrize(
    ("path", "code", "hint"),
    [
        ("/v1/rulesets/mayhem", "UNKNOWN_RULESET", MAYHEM),
        (f"/v1/rulesets/{MAYHEM}@9.0.0/rules", "UNKNOWN_RULESET", f"{MAYHEM}@1.1.0"),
        (f"{STRATAGEMS}/ambsh", "UNKNOWN_RECORD", "ambush"),
        (f"/v1/records/{MAYHEM}/ambsh", "UNKNOWN_RECORD", f"{MAYHEM}/ambush"),
        (f"/v1/rulesets/{MAYHEM}/strategems", "UNKNOWN_PATH", STRATAGEMS),
        ("/schemas/reciept.json", "UNKNOWN_SCHEMA", "receipt"),
    ],
)
def test_a_near_miss_gets_a_suggestion(api, path, code, hint):
    response = api.get(path)
    assert refusal(response) == (404, code)
    assert f'Did you mean "{hint}"?' in response.json()["detail"]


def test_search_gives_the_same_hits_on_both_transports(api):
    hits = api.read("/v1/search", q="forced honour")["items"]
    found = api.data('{ search(text: "forced honour") { nodes { ref record { ... on Stratagem { id } } } } }')
    assert [node["ref"] for node in found["search"]["nodes"]] == [hit["ref"] for hit in hits]
    assert found["search"]["nodes"][0]["record"] == {"id": "forced-honor"}


def test_the_bundle_has_every_list_and_its_bases(api):
    bundle = api.read(f"/v1/rulesets/{COC}/bundle")
    assert set(ids(bundle["bases"])) == {"coc", "wh40k-5e", "wh40k-7e"}
    assert bundle["rules"] == api.read(f"/v1/rulesets/{COC}/rules", limit=1000)["items"]


def test_a_ruleset_lists_only_the_operations_that_it_offers_with_examples_ready_to_send(api):
    operations = {each["name"]: each for each in api.read(f"/v1/rulesets/{MAYHEM}/operations")["items"]}
    assert "activation" not in operations
    assert (operations["budget"]["hasOdds"], operations["roll"]["hasOdds"]) == (False, True)
    assert operations["game-length"]["inputSchema"]["required"] == ["turn"]
    for name, operation in operations.items():
        example = operation["examples"][0]
        body = {"ruleset": example["ruleset"], "input": example["input"], "dice": {"faces": example["faces"]}}
        assert api.post(f"/v1/resolve/{name}", json=body).json()["status"] == example["status"]


def test_an_operation_says_which_record_each_field_of_its_schema_needs(api):
    operations = {each["name"]: each for each in api.read("/v1/rulesets/coc-40k/operations")["items"]}
    assert operations["shooting"]["needs"]["/$defs/Firer/properties/pinned"] == "pinned"
    assert operations["roll"]["needs"] == {}
    for operation in operations.values():
        for pointer in operation["needs"]:
            assert "description" in reduce(getitem, pointer.split("/")[1:], operation["inputSchema"])


def test_a_granted_rule_is_both_the_rule_and_the_record_of_its_effect(api):
    query = """{ ruleset(id: "mayhem-40k@1.0.0") { stratagems(effect: GRANT) { nodes {
        effects { type rule { id numbers { name } } record { id } } } } } }"""
    stratagems = api.data(query)["ruleset"]["stratagems"]["nodes"]
    grants = [effect for each in stratagems for effect in each["effects"] if effect["type"] == "GRANT"]
    assert grants
    assert [each["rule"]["id"] for each in grants] == [each["record"]["id"] for each in grants]


def test_graphql_follows_links_and_gives_named_values_as_lists(api):
    query = """{
        record(ref: "mayhem-40k/game-length") { rulings { id } ... on Chart { rows { numbers { name value } } } }
        ruleset(id: "mayhem-40k") { stratagem(id: "flank-march") { interactsWith { name } } }
    }"""
    found = api.data(query)
    assert "protracted-engagement-ones" in ids(found["record"]["rulings"])
    assert found["record"]["rows"][1] == {"numbers": [{"name": "needed", "value": 2}]}
    assert {"name": "Disrupted Communication"} in found["ruleset"]["stratagem"]["interactsWith"]


def test_a_record_is_given_as_the_ruleset_in_play_has_it():
    opening = {"name": "amount", "value": 200}
    with running(referee=load_referee([ROOT / "examples/house-rules/cheap-bids"])) as api:
        query = """mutation {
            resolveBid(ruleset: "cheap-bids", input: {
                players: [{name: "A", pool: 500}, {name: "B", pool: 500}], firstNominator: "A",
                actions: [{player: "A", type: NOMINATE, stratagem: "ambush"}]
            }) { trail { record { ... on Ruling { numbers { name value } } } } }
        }"""
        assert any(opening in step["record"].get("numbers", ()) for step in api.data(query)["resolveBid"]["trail"])
        assert api.read(f"/v1/records/{MAYHEM}/opening-bid", ruleset="cheap-bids")["numbers"]["amount"] == 200
        assert api.read(f"/v1/records/{MAYHEM}/opening-bid")["numbers"]["amount"] == 250


@pytest.mark.parametrize("name", ["Rain/Snow", "rain%2Fsnow"])
def test_a_name_with_a_slash_can_stand_in_an_address(api, name):
    assert api.read(f"{STRATAGEMS}/{name}")["id"] == "rain-snow"


@pytest.mark.parametrize("ref", ["MAYHEM-40K/Rain-Snow", "mayhem-40k/Rain/Snow", "mayhem-40k@1.0.0/RAIN-SNOW"])
def test_a_ref_can_have_a_name_and_any_letter_case(api, ref):
    assert api.read(f"/v1/records/{ref}")["ref"] == f"{MAYHEM}/rain-snow"
    assert api.data("query ($ref: String!) { record(ref: $ref) { id } }", ref=ref)["record"]["id"] == "rain-snow"


def test_a_ref_that_pins_its_ruleset_is_immutable(api):
    assert "immutable" in api.get(f"/v1/records/{MAYHEM}@1.0.0/ambush").headers["cache-control"]
    assert "immutable" not in api.get(f"/v1/records/{MAYHEM}@1.0.0/ambush?ruleset={MAYHEM}").headers["cache-control"]


@pytest.mark.parametrize(
    ("written", "plain"), [("secret=True", "secret=true"), ("limit=2.0", "limit=2"), ("limit=2&cursor=", "limit=2")]
)
def test_parameters_are_read_as_http_libraries_write_them(api, written, plain):
    answer = api.get(f"{STRATAGEMS}?{written}")
    assert (answer.status_code, answer.json()) == (200, api.get(f"{STRATAGEMS}?{plain}").json())


def test_an_empty_cursor_is_no_cursor_in_graphql(api):
    assert len(stratagems(api, '(after: "", before: "")')["nodes"]) == 36


def test_a_search_hit_has_its_records_provenance(api):
    provenance = api.read(f"{STRATAGEMS}/razor-wire")["provenance"]
    assert api.read("/v1/search", q="razorwire")["items"][0]["provenance"] == provenance
    found = api.data('{ search(text: "razorwire") { nodes { provenance { section } } } }')["search"]["nodes"]
    assert found[0]["provenance"] == {"section": provenance["section"]}


def test_a_suggested_path_takes_the_same_method(api):
    assert "/v1/odds" not in api.get("/v1/records/ambush").json()["detail"]
