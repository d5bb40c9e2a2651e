"""python servers.py starlette|strawberry ANSWERS PORT: a server that returns the answers in a file."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import uvicorn


def starlette(answers):
    from starlette.applications import Starlette
    from starlette.responses import Response
    from starlette.routing import Route

    read, roll = (json.dumps(answers[name], separators=(",", ":"), ensure_ascii=False).encode() for name in answers)

    async def graphql(request):
        return Response(roll if b"mutation" in await request.body() else read, media_type="application/json")

    return Starlette(routes=[Route("/graphql", graphql, methods=["POST"])])


def strawberry(answers):
    import strawberry
    from strawberry.asgi import GraphQL

    ready = json.loads(json.dumps(answers), object_hook=lambda fields: SimpleNamespace(**fields))

    def shape(name, **fields):
        return strawberry.type(type(name, (), {"__annotations__": fields}))

    texts = dict.fromkeys(("id", "ref", "name", "summary", "timing", "phase", "usage"), str)
    stratagem = strawberry.type(type("Stratagem", (), {"__annotations__": texts}))
    ruleset_type = shape("Ruleset", stratagems=shape("Stratagems", totalCount=int, nodes=list[stratagem]))
    step = shape("Step", rule=str, text=str, faces=list[int])
    resolution = shape("Resolution", status=str, outcome=shape("Outcome", total=int), trail=list[step], digest=str)

    @strawberry.input
    class RollInput:
        expression: str

    @strawberry.type
    class Query:
        @strawberry.field(graphql_type=ruleset_type)
        def ruleset(self, id: str):
            return ready.read.data.ruleset

    @strawberry.type
    class Mutation:
        @strawberry.mutation(graphql_type=resolution)
        def resolve_roll(self, ruleset: str, input: RollInput):
            return ready.roll.data.resolveRoll

    return GraphQL(strawberry.Schema(Query, Mutation))


if __name__ == "__main__":
    name, file, port = sys.argv[1:]
    app = {"starlette": starlette, "strawberry": strawberry}[name](json.loads(Path(file).read_bytes()))
    uvicorn.run(app, host="127.0.0.1", port=int(port), access_log=False, lifespan="off")
