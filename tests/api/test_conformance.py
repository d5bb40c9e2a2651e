"""Generated requests, valid and not, from our own OpenAPI document and GraphQL schema."""

import subprocess
import sys

import pytest

from tests.api.support import Client
from tests.serving import environment

pytestmark = pytest.mark.conformance

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_no_rest_request_gets_a_500_or_an_answer_outside_its_schema(server_url, tmp_path):
    options = ["--checks", CHECKS, "--phases", "examples,fuzzing", "--max-examples", "10", "--seed", "40000"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server_url}/openapi.json", *options]
    ended = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True, timeout=900)
    assert ended.returncode == 0, ended.stdout
