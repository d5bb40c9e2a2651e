"""Each move's own GraphQL mutation and OpenAPI path."""

import json
from functools import cache
from random import Random

import pytest
from graphql import build_schema
from jsonschema import Draft202012Validator

from tests.api.matches.seats import ROLL, Seat, post, problem, seated
from tests.matches import guided
from tests.matches.armies import ARMY
from tests.matches.following import choose, throw
from tests.support import COC, MAYHEM, ROOT, referee
from umpire.rosters.importing import import_roster
from umpire.rulebook.stratagems import Stratagem

OPENAPI = json.loads((ROOT / "openapi/openapi.json").read_bytes())
PATH = "/v1/matches/{id}/resolve/"


def title(name):
    return name.title().replace("-", "")


@cache
def validators(name):
    """Of the request and of the answer."""
    entry = OPENAPI["paths"][PATH + name]["post"]
    schemas = (
        each["content"]["application/json"]["schema"] for each in (entry["requestBody"], entry["responses"]["200"])
    )
    return [Draft202012Validator(schema | {"components": OPENAPI["components"]}) for schema in schemas]


def mutation(name):
    return f"""mutation ($id: String!, $input: {title(name)}MatchInput, $dice: DiceRequestInput) {{
      answer: resolve{title(name)}InMatch(id: $id, input: $input, dice: $dice) {{ sequence }} }}"""


@pytest.mark.parametrize("ruleset", [MAYHEM, COC])
def test_every_operation_of_a_match_has_a_path_and_a_mutation(server_url, ruleset):
    mutations = build_schema((ROOT / "schema/schema.graphql").read_text(encoding="utf-8")).mutation_type.fields
    with seated(server_url, ruleset=ruleset) as (ann, _):
        listed = ann.get("operations", params={"limit": 1000}).json()["items"]
    assert len(listed) > 30
    for each in listed:
        fields = mutations[f"resolve{title(each['name'])}InMatch"].args["input"].type.fields
        assert PATH + each["name"] in OPENAPI["paths"]
        assert set(each["inputSchema"].get("properties", ())) <= set(fields)


def test_each_event_of_a_guided_game_fits_its_typed_path():
    ruleset = referee().library.ruleset(MAYHEM)
    files = sorted(ROOT.glob("examples/rosters/*.ros"))
    armies = [import_roster(path.read_bytes(), ruleset).as_json() for path in files]
    events = guided.play(MAYHEM, armies[:2], Random(1), extras=0.2).match.events
    shapes = {(event["operation"], *event["input"], event["waitingFor"]): event for event in events}
    assert len(shapes) > 20
    stratagems = {each.id for each in ruleset.all(Stratagem)}
    for event in shapes.values():
        request, answer = validators(event["operation"])
        # A typed request says `agreed` where the general route names the stratagem that was asked about.
        input = {"agreed" if name in stratagems else name: value for name, value in event["input"].items()}
        request.validate({"input": input})
        answer.validate(event)


def test_a_game_is_played_by_typed_mutations_and_fits_the_typed_paths(server_url):
    chance, played = Random(1), set()
    with seated(server_url, ruleset=COC, dice="TABLE", points=500) as seats:
        for _ in range(150):
            seat = chance.choice(seats)
            state = seat.state()
            if thrown := throw(state, chance):
                seat, name, body = seats[thrown[0] == "Bob"], thrown[1], {"dice": {"faces": thrown[2]}}
            elif chosen := choose(state, chance):
                name, body = chosen[0], {"input": chosen[1]}
            else:
                continue
            validators(name)[0].validate(body)
            answer = seat.graphql(mutation(name), id=seat.id, **body)
            assert "errors" not in answer, (name, body)
        for event in seats[0].get("events", params={"limit": 1000}).json()["items"]:
            validators(event["operation"])[1].validate(event)
            played.add(event["operation"])
    assert len(played) > 10


def test_a_misspelt_field_fits_neither_type(server_url):
    body = {"input": {"unitId": "a", "target": {"saev": 4}}}
    assert not validators("shooting")[0].is_valid(body)
    assert validators("shooting")[0].is_valid({"input": {"unitId": "a", "target": {"save": 4}}})
    with seated(server_url) as (ann, _):
        assert "saev" in ann.graphql(mutation("shooting"), id=ann.id, **body)["errors"][0]["message"]


def test_the_outcome_is_typed_and_a_refused_mutation_hides_no_earlier_one(server_url):
    query = """mutation ($id: String!) {
      first: resolveRollInMatch(id: $id, input: {expression: "2d6"}, idempotencyKey: "k") {
        sequence faces resolution { outcome { total } } }
      stale: resolveConcedeInMatch(id: $id, after: 0) { sequence } }"""
    with seated(server_url) as (ann, _):
        answer, again = (ann.graphql(query, id=ann.id) for _ in range(2))
    first = answer["data"]["first"]
    assert (first["sequence"], first["resolution"]["outcome"]["total"]) == (1, sum(first["faces"]))
    assert (answer["data"]["stale"], answer["errors"][0]["extensions"]["code"]) == (None, "STALE")
    assert again["data"] == answer["data"]


def test_odds_in_a_match_are_those_without_one_and_change_nothing(server_url):
    query = '{ oddsRollInMatch(id: "%s", input: {expression: "2d6"}) { measures { name mean } } }'
    with seated(server_url) as (ann, bob):
        alone = post(f"{server_url}/v1/odds/roll", {"ruleset": MAYHEM, "input": ROLL}).json()
        assert bob.post("odds/roll", json={"input": ROLL}).json() == alone
        assert bob.graphql(query % bob.id)["data"]["oddsRollInMatch"]["measures"] == [{"name": "total", "mean": 7}]
        assert ann.state()["sequence"] == 0
        with Seat(server_url, ann.id, ann.post("spectators").json()["token"]) as guest:
            assert problem(guest.post("odds/roll", json={"input": ROLL})) == (403, "READ_ONLY")


def test_typed_odds_take_either_players_unit_as_it_stands(server_url):
    query = """query ($id: String!, $input: ShootingMatchOddsInput) {
      oddsShootingInMatch(id: $id, input: $input) { measures { name mean } } }"""
    [unit, *_] = ARMY["units"]
    lone = unit | {
        "models": 1,
        "statLines": [unit["statLines"][0] | {"count": 1}],
        "weapons": [unit["weapons"][0] | {"count": 1}],
    }
    with seated(server_url) as (ann, bob):
        ann.act("register-army", {"army": ARMY})
        bob.act("register-army", {"army": ARMY | {"units": [lone]}})

        def hits(**whose):
            input = {"unitId": unit["id"], "targetUnitId": unit["id"], "distance": 12} | whose
            measures = ann.graphql(query, id=ann.id, input=input)["data"]["oddsShootingInMatch"]["measures"]
            return next(each["mean"] for each in measures if each["name"] == "hits")

        # Each model has one shot, which hits on a 3 or more.
        assert (hits(), hits(player="Bob")) == pytest.approx((unit["models"] * 2 / 3, 2 / 3))
