import codecs
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rosters.writing import (
    VERSIONS,
    as_json,
    as_xml,
    gun,
    load,
    model,
    patrol,
    pick,
    profile,
    roster,
    squad,
    zipped,
)
from umpire.rosters import limits
from umpire.wire.errors import Malformed, TooLarge, UmpireError, Unreadable

XML = as_xml(patrol())
JSON = as_json(patrol())
TEXT = XML.decode()


def test_the_clean_file_gives_its_army():
    army = load(XML)
    assert (army.name, army.game, army.points, army.warnings) == ("Gué Patrol", "A Game of Ours", 160, ())
    assert [(unit.id, unit.role, unit.points, unit.models, unit.parent_id) for unit in army.units] == [
        ("captain", "HQ", 60, 1, None),
        ("wardens", "TROOPS", 65, 10, None),
        ("carrier", "DEDICATED_TRANSPORT", 35, 1, "wardens"),
    ]
    assert [(each.id, each.faction) for each in army.detachments] == [("patrol", "Dune Wardens")]


SAME = {
    **{f"format {version}": as_xml(patrol(), version) for version in VERSIONS},
    "New Recruit JSON": JSON,
    "JSON with numbers for text": JSON.replace(b'"$text": "3"', b'"$text": 3'),
    "JSON in UTF-16": JSON.decode().encode("utf-16"),
    "a byte-order mark": codecs.BOM_UTF8 + XML,
    "UTF-16 that declares UTF-8": TEXT.encode("utf-16"),
    "UTF-16 with no mark": TEXT.replace("UTF-8", "UTF-16").encode("utf-16-be"),
    "UTF-16 with a one-byte line end": TEXT.encode("utf-16") + b"\n",
    "UTF-32": TEXT.encode("utf-32"),
    "Windows-1252": TEXT.encode("windows-1252"),
    "a byte that Windows-1252 lacks": TEXT.encode("windows-1252") + b"<!-- \x9d -->",
    "Windows line ends": XML.replace(b"\n", b"\r\n"),
    "blank lines around it": b"\n\n" + XML + b"\n\0",
    "a zip": zipped({"any name.txt": XML}),
    "a zip of JSON": zipped({"a.json": JSON}),
    "a folder and macOS's entries": zipped(
        {"lists/": "", "__MACOSX/lists/._a.ros": b"\0\5\x16\7", "lists/.DS_Store": b"\0", "lists/a.ros": XML}
    ),
    "a zip with notes": zipped({"notes.txt": "Bring dice", "a.ros": TEXT.encode("utf-16")}),
    "a zipped zip": zipped({"a.rosz": zipped({"a.ros": XML}), "__MACOSX/._a.rosz": b"\0"}),
}


@pytest.mark.parametrize("data", SAME.values(), ids=SAME)
def test_a_file_as_people_have_it_gives_the_same_army(data):
    assert load(data) == load(XML)


def test_an_army_reads_back_from_its_own_json():
    assert load(json.dumps(load(XML).as_json()).encode()) == load(XML)


REFUSED = {
    "nothing": (b"", "EMPTY_FILE", "empty"),
    "only a mark": (codecs.BOM_UTF8 + b"\r\n", "EMPTY_FILE", "empty"),
    "an empty zip": (zipped({}), "EMPTY_FILE", "zip is empty"),
    "a catalogue": (b'<catalogue name="Wardens"/>', "CATALOGUE", "a catalogue"),
    "a zipped game system": (zipped({"a.gst": "<gameSystem/>"}), "CATALOGUE", "a game system"),
    "a catalogue in JSON": (b'{"catalogue": {}}', "CATALOGUE", "a catalogue"),
    "HTML": (b"<!DOCTYPE html><html><body><br>", "HTML_EXPORT", "HTML"),
    "text": (b"++ Patrol [160pts] ++", "TEXT_EXPORT", "text export"),
    "forum text": (b"[b]Patrol[/b]", "TEXT_EXPORT", "text export"),
    "a PDF": (b"%PDF-1.7", "NOT_A_ROSTER", "a PDF"),
    "other XML": (b"<svg/>", "NOT_A_ROSTER", '"svg"'),
    "other JSON": (b'{"roster": 3}', "NOT_A_ROSTER", "JSON"),
    "other files": (zipped({"a.txt": "a", "b.txt": "b"}), "NOT_A_ROSTER", '"a.txt", "b.txt"'),
    "two rosters": (zipped({"a.ros": XML, "b.ros": XML}), "SEVERAL_ROSTERS", '"a.ros", "b.ros"'),
    "damaged XML": (XML.replace(b"</forces>", b"</farces>"), "INVALID_XML", "line"),
    "damaged JSON": (JSON.replace(b'"forces":', b'"forces"'), "INVALID_JSON", "line"),
    "a zip that cannot be bounded": (zipped({"a.ros": XML}, zipfile.ZIP_BZIP2), "UNSUPPORTED_ZIP", "Deflate"),
    "an entity": (b'<!DOCTYPE roster [<!ENTITY a "b">]><roster name="&a;"/>', "XML_ENTITIES", "never expanded"),
}


@pytest.mark.parametrize(("data", "code", "says"), REFUSED.values(), ids=REFUSED)
def test_what_is_no_roster_is_named_with_what_to_send(data, code, says):
    with pytest.raises(Unreadable, match=says) as refusal:
        load(data)
    assert refusal.value.code == code
    assert "send" in refusal.value.detail.lower()


@pytest.mark.parametrize("whole", [XML, JSON, TEXT.encode("utf-16"), zipped({"a.ros": XML})], ids=len)
def test_a_file_cut_anywhere_is_called_truncated(whole):
    for end in range(8, len(whole) - 2, 37):
        with pytest.raises(Unreadable) as refusal:
            load(whole[:end])
        assert refusal.value.code == "TRUNCATED_FILE", end


@pytest.mark.parametrize(
    "names",
    [
        "M WS BS S T W A Ld Save",
        "Type M WS BS S T W I A LD CL WP IN SAV INV",
        "M WS BS S T W I A Ld Save",
        "Type M BS Front Side Rear HP",
        "Skill Grit Luck",
    ],
)
def test_another_game_is_told_by_its_profiles_and_refused_by_name(names):
    stats = profile("Hero", "Unit", names.split(), "|".join("4" for _ in names.split()))
    with pytest.raises(Malformed, match='for "Warhammer 40,000 7th Edition"') as refusal:
        load(as_xml(roster(squad(stats), game="Warhammer 40,000 7th Edition")))
    assert refusal.value.code == "UNSUPPORTED_GAME"


def test_a_roster_with_only_settings_is_refused_as_empty():
    with pytest.raises(Malformed, match='for "A Game of Ours", has no unit'):
        load(as_xml(roster(pick("Allegiance", slot="Configuration"))))


TOO_LARGE = {
    "upload": lambda: b" " * (limits.MAX_UPLOAD + 1),
    "unpacked": lambda: zipped({"a.ros": b" " * (limits.MAX_UNPACKED + 1)}),
    "entries": lambda: zipped({f"{index}.txt": "a" for index in range(limits.MAX_ZIP_ENTRIES + 1)}),
    "XML elements": lambda: b"<roster>" + b"<a/>" * limits.MAX_ELEMENTS,
    "JSON elements": lambda: b'{"roster": [' + b"[]," * limits.MAX_ELEMENTS,
    "selections": lambda: as_json({"forces": [{"selections": [{}] * (limits.MAX_SELECTIONS + 1)}]}),
    "rules": lambda: as_json({"forces": [{"selections": [{"rules": [{}] * 100}] * (limits.MAX_LABELS // 99)}]}),
    "modes": lambda: as_json(
        roster(*[model("Warden", gun("Gun", "1/2/3/4/5/6|3|-|Heavy 1"))] * (limits.MAX_PROFILES // 6))
    ),
    "long profiles": lambda: as_json(
        roster(*[model("Warden", gun("Gun", "1|3|-|" + "x" * 600))] * (limits.MAX_PROFILES // 10))
    ),
    "a written army": lambda: json.dumps({"units": [{"statLines": [{}] * (limits.MAX_PROFILES + 1)}]}).encode(),
    "a unit's parts": lambda: as_json(roster(squad(model("Warden"), *[pick("Knife")] * limits.MAX_UNIT_PARTS))),
    "a unit's models": lambda: as_json(roster(squad(model("Warden", number=900), model("Scout", number=900)))),
}


@pytest.mark.parametrize("make", TOO_LARGE.values(), ids=TOO_LARGE)
def test_a_file_past_a_limit_is_refused(make):
    with pytest.raises(TooLarge):
        load(make())


@pytest.mark.parametrize("depth", [limits.MAX_NESTING + 1, 50_000])
def test_deep_nesting_is_refused(depth):
    for data in (b"<roster>" + b"<a>" * depth, b'{"roster":' + b"[" * depth + b"]" * depth + b"}"):
        with pytest.raises(Unreadable, match="nested more than 64"):
            load(data)


def _places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from _places(node[key])


ODD = st.sampled_from([None, True, -1, 0, 1.5, 1e300, float("nan"), "", "\ud800", "x" * 3000, "ﷺ" * 900, [], [1], {}])


@given(st.lists(st.tuples(st.integers(0, 10_000), ODD), min_size=1, max_size=3))
def test_any_value_anywhere_gives_an_army_or_a_refusal(changes):
    document = patrol()
    places = list(_places(document))
    for place, value in changes:
        node, key = places[place % len(places)]
        node[key] = value
    try:
        army = load(json.dumps({"roster": document}).encode())
    except UmpireError as refusal:
        assert refusal.code in ("EMPTY_ROSTER", "UNSUPPORTED_GAME")  # noqa: PT017
    else:
        assert type(army).read(army.as_json()) == army


def test_an_army_that_was_written_by_hand_is_filled_in():
    weapons = [{"name": "Carbine", "type": "Rapid Fire"}]
    unit = {"id": "a", "name": "A", "role": "TROOPS", "unitTypes": ["BIKE"], "weapons": weapons}
    [found] = load(json.dumps({"name": "Ours", "units": [unit]}).encode()).units
    assert (found.movement_types, found.weapons[0].category) == (("bike",), "rapid-fire")


@pytest.mark.parametrize("before", [b"```json\n", b"// My list\n"])
def test_text_before_a_roster_is_named_as_the_cause(before):
    with pytest.raises(Unreadable, match="other text before it"):
        load(before + as_json(patrol()))


def test_a_joiner_stays_in_an_emoji_and_leaves_a_word():
    pilot = "\U0001f469\u200d\U0001f680"
    assert load(as_json(patrol() | {"name": f"Du\u200dne {pilot}"})).name == f"Dune {pilot}"
