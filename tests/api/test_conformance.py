"""Generated requests, valid and not, from our own OpenAPI document and GraphQL schema."""

import os
import re
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.api.support import running
from tests.serving import environment
from tests.support import COC, MAYHEM
from umpire.api.graphql import execution

pytestmark = pytest.mark.conformance

RULESET = re.compile(r'ruleset: "(?:[^"\\]|\\.)*"')
# With no token each of these would only meet the refusal that the general one does.
TYPED_MOVE = "(resolve|odds).+InMatch"
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_no_rest_request_gets_a_500_or_an_answer_outside_its_schema(server_url, tmp_path):
    options = ["--checks", CHECKS, "--phases", "examples,fuzzing", "--max-examples", "5", "--seed", "40000"]
    options += ["--exclude-operation-id-regex", TYPED_MOVE]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server_url}/openapi.json", *options]
    env = environment(SCHEMATHESIS_HOOKS="tests.api.schemathesis_hooks", PYTHONPATH=os.pathsep.join(sys.path))
    ended = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=900)
    assert ended.returncode == 0, ended.stdout


def test_no_graphql_request_gets_an_internal_error_or_an_answer_outside_its_schema(monkeypatch):
    import schemathesis

    # Without the projection Strawberry checks each value against its type, and a wrong one is an internal error.
    monkeypatch.delattr(execution.Execution, "_project_root")
    with running() as client:
        schema = schemathesis.graphql.from_file(client.get("/schema.graphql").text)
        for name in ("JSON", "Choice"):
            schemathesis.graphql.scalar(name, st.just(schemathesis.graphql.nodes.String("text")))
        for operation in schema.exclude(name_regex=TYPED_MOVE).get_all_operations():

            @settings(max_examples=5, suppress_health_check=list(HealthCheck))
            @given(operation.ok().as_strategy())
            def holds(case):
                # A made-up ruleset would be refused before anything else was looked at.
                for ruleset in (MAYHEM, COC):
                    query = RULESET.sub(f'ruleset: "{ruleset}"', case.body)
                    response = client.post("/graphql", json={"query": query})
                    assert response.status_code == 200, query
                    assert all(each["extensions"]["status"] < 500 for each in response.json().get("errors", ())), query

            holds()
