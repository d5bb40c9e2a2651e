"""Calling a host as a transport does."""

import json

import pytest

from tests.support import MAYHEM
from umpire.wire.errors import UmpireError

NEW = {"ruleset": MAYHEM, "players": [{"name": "Ann"}, {"name": "Bob"}], "points": 1000}
ROLL = {"input": {"expression": "2d6"}}


async def seated(host, **changes):
    created = await host.create(NEW | changes)
    joined = await host.join(created["id"], {"invitation": created["invitation"]})
    return created["id"], created["seat"]["token"], joined["seat"]["token"]


async def refusal(call):
    with pytest.raises(UmpireError) as caught:
        await call
    return caught.value.status, caught.value.code


async def exported(host, id, token):
    return json.loads(b"".join([piece async for piece in host.export(id, token)]))
