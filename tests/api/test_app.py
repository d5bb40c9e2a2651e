import json
import logging

import pytest

from tests.api.support import ROLL, refusal, running, wait_until
from umpire.api import app
from umpire.api.declarations import Endpoint, Feature, Field
from umpire.api.http import bodies

STRATAGEMS = "/v1/rulesets/mayhem-40k/stratagems"
JSON = {"content-type": "application/json"}


def test_an_unchanged_answer_is_a_304_in_either_encoding(api):
    zipped, plain = api.get(STRATAGEMS), api.get(STRATAGEMS, headers={"accept-encoding": "gzip;q=0"})
    assert (zipped.headers["content-encoding"], plain.headers.get("content-encoding")) == ("gzip", None)
    assert zipped.content == plain.content
    assert zipped.headers["etag"] != plain.headers["etag"]
    assert "Accept-Encoding" in plain.headers["vary"]
    for held in (zipped.headers["etag"], f'"other", W/{plain.headers["etag"]}'):
        again = api.get(STRATAGEMS, headers={"if-none-match": held})
        assert (again.status_code, again.content, again.headers["etag"]) == (304, b"", zipped.headers["etag"])
    assert api.get(STRATAGEMS, headers={"if-none-match": '"other"'}).status_code == 200


@pytest.mark.parametrize(
    ("path", "immutable"),
    [
        ("/v1/rulesets/mayhem-40k@1.0.0/bundle", True),
        ("/v1/records/mayhem-40k/ambush?ruleset=mayhem-40k@1.0.0", True),
        ('/graphql?query={ruleset(id:"coc@1.0.0"){id}}', True),
        ('/graphql?query={ruleset(id:"coc@1.0.0"){operations{totalCount}}}', False),
        ('/graphql?query={search(text:"pinned",ruleset:"coc@1.0.0"){totalCount}}', False),
        ("/v1/rulesets/mayhem-40k/bundle", False),
        ("/v1/rulesets/mayhem-40k@1.0.0/operations", False),
        ("/v1/rulesets/mayhem-40k@1.0.0/operations/roll", False),
        ("/v1/search?q=fleet&ruleset=mayhem-40k@1.0.0", False),
        ("/v1/records/mayhem-40k/ambush", False),
        ('/graphql?query={ruleset(id:"coc@1.0.0"){id} rulesets{totalCount}}', False),
        ("/v1/rulesets/mayhem-40k@1.0.0/stratagems/none", False),
    ],
)
def test_only_a_pinned_version_is_immutable(api, path, immutable):
    assert ("immutable" in api.get(path).headers["cache-control"]) is immutable


def test_head_has_the_headers_of_get_and_no_body(api):
    head, get = api.head(STRATAGEMS), api.get(STRATAGEMS)
    assert head.content == b""
    assert [head.headers[name] == get.headers[name] for name in ("etag", "content-length")] == [True, True]


def test_a_page_on_another_origin_may_call_and_read_refusals(api):
    asked = {"origin": "https://club.example", "access-control-request-method": "POST"}
    preflight = api.options("/v1/resolve/roll", headers=asked)
    assert preflight.status_code == 204
    assert "Authorization" in preflight.headers["access-control-allow-headers"]
    assert (
        preflight.headers["access-control-allow-origin"]
        == api.get("/none").headers["access-control-allow-origin"]
        == "*"
    )


def test_a_wrong_method_is_told_the_right_ones(api):
    response = api.get("/v1/resolve/roll")
    assert (refusal(response), response.headers["allow"]) == ((405, "METHOD_NOT_ALLOWED"), "POST, OPTIONS")


def test_a_roll_is_never_kept(api):
    answers = [api.post("/v1/resolve/roll", json=ROLL) for _ in range(2)]
    assert answers[0].json()["dice"]["seed"] != answers[1].json()["dice"]["seed"]
    assert answers[0].headers["cache-control"] == "no-store"
    query = 'mutation { resolveRoll(ruleset: "coc-40k", input: {expression: "d6"}) { digest } }'
    assert api.data(query) != api.data(query)


def test_the_cache_keeps_to_its_bytes(monkeypatch):
    monkeypatch.setattr(app, "CACHE_BYTES", 100_000)
    with running() as api:
        for number in range(100):
            api.read("/v1/search", q=f"wire {number}")
        assert 90_000 < api.app.answers.size <= 100_000


@pytest.mark.parametrize("path", ["/v1/resolve/roll", "/v1/odds/roll", "/v1/verify", "/graphql"])
@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"null",
        b"[]",
        b"\xff\xfe\xfd",
        b"\xc3(",
        b'{"a":' + b"9" * 5000 + b"}",
        b"[" * 5000,
        b'{"a":"\\ud800"}',
        b"NaN",
    ],
    ids=lambda body: repr(body[:8]),
)
def test_an_unreadable_body_gets_a_problem_document(api, path, body):
    assert refusal(api.post(path, content=body, headers=JSON))[0] in (400, 422)


@pytest.mark.parametrize("path", ["/v1/resolve/roll", "/graphql"])
@pytest.mark.parametrize("headers", [{}, {"content-type": "text/plain"}, JSON | {"content-encoding": "gzip"}])
def test_a_body_has_to_be_plain_json(api, path, headers):
    assert refusal(api.post(path, content=json.dumps(ROLL), headers=headers)) == (415, "WRONG_MEDIA_TYPE")


def test_a_body_may_have_a_byte_order_mark_and_a_charset(api):
    headers = {"content-type": "Application/JSON; charset=utf-8"}
    assert api.post("/v1/resolve/roll", content=json.dumps(ROLL).encode("utf-8-sig"), headers=headers).is_success


def test_a_body_past_the_limit_is_refused_even_in_chunks(api):
    whole = json.dumps(ROLL).encode().ljust(1_000_000)
    assert api.post("/v1/resolve/roll", content=whole, headers=JSON).is_success
    for content in (whole + b" ", iter([whole, b" "])):
        assert refusal(api.post("/v1/resolve/roll", content=content, headers=JSON)) == (413, "TOO_LARGE")


def test_a_body_of_countless_tiny_values_is_refused_unread(api):
    assert refusal(api.post("/v1/verify", content=b"[" + b"[]," * 300_000, headers=JSON)) == (413, "TOO_LARGE")


def test_large_bodies_in_memory_are_limited_and_given_back(api, monkeypatch):
    monkeypatch.setattr(bodies, "MAX_HELD_EACH", 150_000)

    def status():
        return api.post("/v1/resolve/roll", content=json.dumps(ROLL).ljust(100_000), headers=JSON).status_code

    with api.connect() as slow:
        slow.sendall(b"POST /graphql HTTP/1.1\r\ncontent-type: application/json\r\ncontent-length: 200000\r\n\r\n")
        slow.sendall(b" " * 100_000)
        for _ in range(5):  # Turns of the server's loop, in which it reads them.
            api.get("/health")
        assert status() == 429
    wait_until(lambda: status() == 200)


def test_a_query_string_has_to_be_utf8(api):
    assert refusal(api.get("/v1/search?q=%ff")) == (400, "INVALID_ENCODING")


def test_an_unexpected_error_gives_a_request_id_and_no_internals(caplog):
    def fail(*_):
        raise KeyError("internals")

    broken = Feature("Broken", "", [Endpoint("GET", "/broken", fail)], [Field("broken", "Fails.", fail, int)])
    with running(broken) as api, caplog.at_level(logging.ERROR):
        rest, graphql = api.get("/broken"), api.post("/graphql", json={"query": "{ broken }"})
    assert refusal(rest) == (500, "INTERNAL_ERROR")
    assert graphql.json()["errors"][0]["extensions"]["code"] == "INTERNAL_ERROR"
    for response, record in zip((rest, graphql), caplog.records, strict=True):
        assert "internals" not in response.text
        assert response.headers["x-request-id"] == record.request_id in response.text
        assert record.exc_info[0] is KeyError


def test_a_client_past_its_rate_is_told_when_to_return_but_health_is_not_counted():
    with running(rate_limit=3) as api:
        forged = [api.get("/v1/rulesets", headers={"x-forwarded-for": f"203.0.113.{each}"}) for each in range(4)]
        assert [each.status_code for each in forged] == [200, 200, 200, 429]
        assert refusal(forged[-1]) == (429, "RATE_LIMITED")
        assert 1 <= int(forged[-1].headers["retry-after"]) <= 20
        assert api.get("/health").is_success


def test_preflights_are_free_of_the_rate_limit():
    with running(rate_limit=1) as api:
        assert [api.options("/v1/matches").status_code for _ in range(3)] == [204] * 3
        assert [api.get("/v1/rulesets").status_code for _ in range(2)] == [200, 429]
        assert api.options("/v1/matches").status_code == 204


def test_an_answer_is_a_sheet_only_for_a_client_that_prefers_one():
    sheet = Endpoint("GET", "/sheet", lambda _: {"a": 1}, csv=lambda answer: f"a\r\n{answer['a']}\r\n")
    wanted = ["text/csv", "TEXT/CSV, */*", "text/csv, application/json", "application/json; q=0.5, text/csv"]
    unwanted = ["*/*", "application/json, text/csv", "text/csv;q=0.5, application/json", "*/*, text/csv;q=0"]
    with running(Feature("Sheets", "", [sheet])) as api:
        answers = [api.get("/sheet", headers={"accept": each}) for each in wanted + unwanted]
    assert [each.text for each in answers] == ["a\r\n1\r\n"] * 4 + ['{"a":1}'] * 4
    assert answers[0].headers["content-type"] == "text/csv; charset=utf-8"


def test_behind_a_trusted_proxy_each_forwarded_client_has_its_own_rate():
    with running(rate_limit=1, trusted_proxies=("127.0.0.1",)) as api:
        hosts = ["203.0.113.1", "203.0.113.2", "198.51.100.7, 203.0.113.1"]
        statuses = [api.get("/v1/rulesets", headers={"x-forwarded-for": host}).status_code for host in hosts]
        assert statuses == [200, 200, 429]
