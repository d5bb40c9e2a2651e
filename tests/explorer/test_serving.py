"""How the explorer's files are served. These need no browser."""

import re
from graphlib import TopologicalSorter

import httpx
import pytest

from tests.serving import serving
from umpire.api.explorer import FOLDER

FILES = [path for path in FOLDER.rglob("*") if path.is_file() and not path.name.startswith(".")]


@pytest.fixture(scope="module")
def client(server_url):
    with httpx.Client(base_url=server_url, trust_env=False) as opened:
        yield opened


def address(path):
    at_the_root = {"index.html": "/", "service-worker.js": "/service-worker.js"}
    return at_the_root.get(path.name, f"/explorer/{path.relative_to(FOLDER).as_posix()}")


def test_every_file_is_served_and_together_they_take_under_150_kb(client):
    answers = [client.get(address(path)) for path in FILES]
    for answer, path in zip(answers, FILES, strict=True):
        # A line with a JSDoc comment loses that, and the service worker gains a first line.
        source, served = path.read_bytes().split(b"\n"), answer.content.split(b"\n")
        pairs = zip(source, served[path.name == "service-worker.js" :], strict=True)
        assert all(sent == line for line, sent in pairs if b"*" not in line), path
    assert 0 < sum(answer.num_bytes_downloaded for answer in answers) < 150_000


def test_no_module_imports_itself_through_others():
    imports = {
        path: [(path.parent / name).resolve() for name in re.findall(r'from "(.+)";', path.read_text(encoding="utf-8"))]
        for path in FOLDER.resolve().rglob("*.js")
    }
    assert set(TopologicalSorter(imports).static_order()) == set(imports)


def test_the_policy_allows_nothing_unsafe_and_nothing_from_another_host(client):
    directives = [each.split() for each in client.get("/").headers["content-security-policy"].split(";")]
    assert ["default-src", "'none'"] in directives
    assert {source for _, *sources in directives for source in sources} == {"'none'", "'self'", "'script'"}


def test_graphiql_stands_outside_the_policy(client):
    assert "content-security-policy" not in client.get("/graphql", headers={"accept": "text/html"}).headers


def test_a_browser_asks_again_for_a_module_and_is_told_that_it_has_not_changed(client):
    first = client.get("/explorer/main.js")
    assert first.headers["content-type"] == "text/javascript; charset=utf-8"
    assert first.headers["cache-control"] == "no-cache"
    assert client.get("/explorer/main.js", headers={"if-none-match": first.headers["etag"]}).status_code == 304


def test_a_file_outside_the_explorer_is_not_served(client):
    assert client.get("/explorer/%2e%2e/facade.py").status_code == 404


def test_a_prefix_without_its_slash_leads_to_the_page(tmp_path):
    with serving(tmp_path, "--root-path", "/club") as (url, _):
        answer = httpx.get(f"{url}/club", trust_env=False, follow_redirects=True)
    assert str(answer.url) == f"{url}/club/"
    assert "<title>Umpire</title>" in answer.text
