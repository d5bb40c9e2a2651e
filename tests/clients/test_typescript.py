"""The TypeScript example, built and run as its README says, in a copy of its folder."""

import re
import shutil
import subprocess

import pytest

from tests.support import ROOT

EXAMPLE = ROOT / "examples/typescript"

# The compiler refuses a @ts-expect-error that has nothing to suppress, so each of these is a mistake that it catches.
PROBE = """
import createClient from "openapi-fetch";
import type { BidInput, BidMutation } from "./generated/graphql/graphql.js";
import type { paths } from "./generated/openapi.js";

const api = createClient<paths>();
const ruleset = "coc-40k";

export async function answersFitTheNextRequest(file: string) {
  const { data: army } = await api.POST("/v1/rosters", { params: { query: { ruleset } }, body: file });
  const ready = army?.units[0]?.ready;
  if (!army || !ready?.firer || !ready.target) return;
  await api.POST("/v1/resolve/check-army", { body: { ruleset, input: { army } } });
  const input = { firer: ready.firer, weapons: ready.weapons, distance: 12, target: ready.target };
  const { data: shot } = await api.POST("/v1/resolve/shooting", { body: { ruleset, input } });
  if (!shot) return;
  await api.POST("/v1/resolve/shooting", { body: { ruleset, input: shot.input, dice: shot.dice } });
  await api.POST("/v1/verify", { body: shot });
}

export async function mistakes({ resolveBid }: BidMutation) {
  // @ts-expect-error
  await api.POST("/v1/resolve/game-length", { body: { ruleset, input: { turn: "5" } } });
  // @ts-expect-error
  await api.POST("/v1/resolve/movement", { body: { ruleset, input: { rate: "SPRINT" } } });
  const { data } = await api.POST("/v1/resolve/game-length", { body: { ruleset, input: { turn: 5 } } });
  // @ts-expect-error
  data?.outcome?.ends;
  // @ts-expect-error
  resolveBid.outcome.unsold;
  // @ts-expect-error
  ({ players: [], actions: [{ player: "John", type: "FOLD" }] }) satisfies BidInput;
}
"""


def run(*command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    top = tmp_path_factory.mktemp("checkout")
    folder = top / EXAMPLE.relative_to(ROOT)
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("node_modules", "generated", "dist"))
    for name in ("schema", "openapi"):
        shutil.copytree(ROOT / name, top / name)
    run("npm", "ci", "--no-audit", "--no-fund", "--prefer-offline", folder=folder)
    run("npm", "run", "build", folder=folder)
    return folder


@pytest.mark.node
def test_the_example_plays_an_auction_and_reproduces_its_receipt(built, server_url):
    """The seed rolls 3 and 4, so Kyle nominates first. Each lot goes 250, 300, 350 while the pools last."""
    assert run("npm", "start", "--silent", "--", server_url, folder=built).splitlines()[:4] == [
        "John has ambush and ammunition-store, with 100 points left.",
        "Kyle has alternate-route and barricades, with 50 points left.",
        "GraphQL and REST give the same auction.",
        "The seed gives the same dice here: 3, 4.",
    ]


@pytest.mark.node
@pytest.mark.parametrize("seed", ["", "dé 🎲", "longer than one block of HMAC " * 4])
def test_the_example_agrees_with_the_server_on_any_seed(built, server_url, seed):
    assert run("node", "dist/main.js", server_url, seed, folder=built).endswith("Umpire verifies the receipt.\n")


@pytest.mark.node
def test_the_generated_types_chain_requests_and_catch_mistakes(built):
    (built / "src/probe.ts").write_text(PROBE)
    run("npx", "--no", "--", "tsc", "--noEmit", folder=built)


def test_the_example_has_no_way_round_its_types():
    code = "".join(
        re.sub(r"/\*.*?\*/|// .*|graphql\(`[^`]*`", "", file.read_text()) for file in EXAMPLE.glob("src/*.ts")
    )
    assert "playAuction" in code
    assert re.findall(r"\bany\b| as [A-Za-z{]|[\w)\]]![.;,)]", code) == []
