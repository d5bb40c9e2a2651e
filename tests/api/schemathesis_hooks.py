"""A made-up ruleset would be refused before anything else was looked at, so generated requests get a real one."""

import schemathesis

from tests.support import COC, MAYHEM, referee


@schemathesis.hook
def map_case(context, case):
    operation = referee().operations.get(case.path.rpartition("/")[2])
    ruleset = MAYHEM if not operation or operation.offered_by(referee().library.ruleset(MAYHEM)) else COC
    for part in (case.body, case.path_parameters, case.query):
        if isinstance(part, dict) and isinstance(part.get("ruleset"), str):
            part["ruleset"] = ruleset
    return case
