"""ajv, Apollo Client and urql, each set up by the very lines that the docs show."""

import json
import re
import shutil
import subprocess

import pytest

from tests.api.matches.seats import seated
from tests.support import COC, ROOT

SCRIPTS = ROOT / "tests/clients/node"
RULES = """{
    a: ruleset(id: "coc-40k") { rule(id: "regroup") { globalId id name } }
    b: ruleset(id: "mayhem-40k") { rule(id: "regroup") { globalId id name } }
}"""
UNITS = '{{ match(id: "{}") {{ globalId id sides {{ units {{ globalId id models }} }} }} }}'
ARMY = {"name": "Twins", "units": [{"id": "squad", "name": "Squad", "role": "TROOPS", "models": 10, "points": 100}]}


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """Runs the docs' block that imports a package, followed by some of our scripts, and gives what they print."""
    folder = tmp_path_factory.mktemp("node")
    shutil.copytree(SCRIPTS, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules"))
    subprocess.run(["npm", "ci", "--silent", "--no-audit", "--prefer-offline"], cwd=folder, check=True)
    blocks = re.findall(r"^```js\n(.*?)^```$", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.M | re.S)

    def run(package, scripts, *arguments):
        (set_up,) = (block for block in blocks if f'from "{package}' in block)
        (folder / "main.js").write_text(set_up + "".join((folder / name).read_text() for name in scripts))
        return json.loads(subprocess.check_output(["node", "main.js", *arguments], cwd=folder, timeout=300))

    return run


@pytest.mark.node
def test_ajv_compiles_every_schema_in_strict_mode(node):
    count = len(list((ROOT / "schema").glob("*.json")))
    assert node("ajv", ["schemas.js"], ROOT / "schema") == {"compiled": count, "failures": {}, "rolls": [True, False]}


def test_no_schema_has_a_keyword_that_a_released_client_has_not_declared():
    texts = (path.read_text(encoding="utf-8") for path in (ROOT / "schema").glob("*.json"))
    assert {keyword for text in texts for keyword in re.findall(r'"(x-[\w-]+)":', text)} == {"x-records"}


@pytest.mark.node
@pytest.mark.parametrize(("package", "script"), [("@apollo/client", "apollo.js"), ("@urql/", "urql.js")])
def test_a_normalised_cache_keeps_rulesets_and_sides_apart(node, server_url, package, script):
    with seated(server_url, ruleset=COC) as (ann, bob):
        for seat in (ann, bob):
            seat.act("register-army", {"army": ARMY})
        proposal = ann.act("propose-correction", {"player": "Ann", "unitId": "squad", "models": 3})
        bob.act("accept", {"proposal": proposal["sequence"]})
        url, units = f"{server_url}/graphql", UNITS.format(ann.id)
        rules, state = node(package, [script, "caches.js"], url, ann.token, RULES, units)
    assert [rules[key]["rule"]["name"] for key in "ab"] == ["Rallying a broken unit", "Regrouping"]
    assert [side["units"][0]["models"] for side in state["match"]["sides"]] == [3, 10]
