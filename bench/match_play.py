"""What an attack and the state cost in a guided match of two 2,000-point armies, early and late in its log."""

from pathlib import Path
from statistics import median

from bench.load import answer, load, request, run_async
from bench.processes import umpire

ROSTERS = Path(__file__).parent.parent / "examples" / "rosters"
POINTS = 2000
LONG_LOG = 2000
MATCHES = 2
MAX_ATTACK, MAX_STATE, MAX_GROWTH = 3, 10, 1.25


def run() -> bool:
    with umpire() as server:
        armies = [_army(server.port, path) for path in sorted(ROSTERS.glob("*.ros"))]
        times = {(kind, late): [] for kind in ("alone", "attack", "state") for late in (False, True)}
        for _ in range(MATCHES):
            for late in (False, True):
                match = _Match(server.port, armies, LONG_LOG * late)
                for kind, seconds in match.shooting_phase():
                    times[kind, late].append(seconds)
    early, late = ({kind: median(times[kind, when]) for kind in ("alone", "attack", "state")} for when in (False, True))
    sizes = " and ".join(str(len(army["units"])) for army in armies)
    print(f"Armies of {sizes} units. Medians of {len(times['attack', False])} requests, one at a time, over HTTP.")
    print(f"The attack without a match takes {early['alone'] * 1000:.2f} ms.")
    met = True
    for kind, name, most in (("attack", "In a match, synced to disk", MAX_ATTACK), ("state", "The state", MAX_STATE)):
        ratio = early[kind] / early["alone"]
        growth = late[kind] / late["alone"] / ratio
        print(
            f"{name}: {early[kind] * 1000:.2f} ms, {ratio:.1f} times that (target: {most}). "
            f"After {LONG_LOG:,} more events, {growth:.2f} times as much (target: under {MAX_GROWTH})."
        )
        met &= ratio <= most and growth < MAX_GROWTH
    return met


def _army(port: int, roster: Path) -> dict:
    """An example roster's units, over and over until they cost enough."""
    army, units = answer(port, request("/v1/rosters?ruleset=mayhem-40k", roster.read_bytes())), []
    while sum(each["points"] for each in units) < POINTS:
        unit = army["units"][len(units) % len(army["units"])]
        units.append(unit | {"id": f"unit-{len(units)}", "parentId": None, "detachmentId": None})
    return {"name": army["name"], "units": units}


class _Match:
    def __init__(self, port: int, armies: list[dict], rolls: int) -> None:
        new = {"ruleset": "mayhem-40k", "players": [{"name": "Ada"}, {"name": "Bo"}], "points": POINTS, "guided": True}
        created = answer(port, request("/v1/matches", new))
        self.port, self.path = port, f"/v1/matches/{created['id']}"
        joined = answer(port, request(f"{self.path}/join", {"invitation": created["invitation"]}))
        self.tokens = {each["seat"]["name"]: each["seat"]["token"] for each in (created, joined)}
        for player, army in zip(self.tokens, armies, strict=True):
            self.send(player, "register-army", {"army": army})
        roll = self.signed("Ada", request(f"{self.path}/resolve/roll", {"input": {"expression": "2d6"}}))
        if rolls:
            run_async(load(port, iter([roll] * rolls), 600, 4)).check(lambda event: event["sequence"])

    def signed(self, player: str, sent: bytes) -> bytes:
        return sent.replace(b"\r\n", f"\r\nAuthorization: Bearer {self.tokens[player]}\r\n".encode(), 1)

    def timed(self, sent: bytes) -> tuple[dict, float]:
        answers = []
        done = run_async(load(self.port, iter([sent]), 60, 1)).check(lambda body: answers.append(body) or True)
        return answers[0], done.latencies[0]

    def send(self, player: str, operation: str, input: dict) -> tuple[dict, float]:
        event, seconds = self.timed(self.signed(player, request(f"{self.path}/resolve/{operation}", {"input": input})))
        assert event["sequence"], event["text"]
        return event, seconds

    def shooting_phase(self):
        """Play the first turn, in which each unit fires, and time the requests of its shooting phases."""
        phases, last = 0, None
        while True:
            step = self.timed(self.signed("Ada", request(self.path)))[0]["step"]
            phases += step["id"] == "shooting" != last
            last, player = step["id"], step["players"][0]
            if phases > 2:
                return
            state, seconds = self.timed(self.signed(player, request(self.path)))
            offers = [offer for offer in state["offers"] if offer["expected"]]
            wanted = [offer for offer in offers if offer["operation"] in ("shooting", "skip")]
            offer = (wanted or [each for each in offers if each["operation"] == "end-phase"] or offers)[-1]
            event, took = self.send(player, offer["operation"], _filled(offer, state["sequence"]))
            if offer["operation"] == "shooting" and event["resolution"]:
                alone = {"ruleset": "mayhem-40k", "input": event["resolution"]["input"]}
                yield from (("state", seconds), ("attack", took))
                # Like the attack in the match, this one follows a read of the state.
                self.timed(self.signed(player, request(self.path)))
                yield "alone", self.timed(request("/v1/resolve/shooting", alone))[1]


def _filled(offer: dict, turn: int) -> dict:
    """Each required field, with its options taken in turn."""
    input = offer["input"]
    for field in (each for each in offer["fields"] if each["required"]):
        options = field["options"] or [12 if field["pointer"] == "/distance" else max(field["minimum"], 1)]
        *path, name = field["pointer"].split("/")[1:]
        place = input
        for step in path:
            place = place[int(step) if step.isdigit() else step]
        value = options[turn % len(options)]
        place[name] = [value] if field.get("isList") else value
    return input
