"""Small rosters of a made-up army, written in each version of the format."""

import io
import json
import zipfile
from xml.etree.ElementTree import Element, SubElement, tostring

from tests.support import COC, referee
from umpire.rosters.importing import import_roster

VERSIONS = ("1.15", "2.00", "2.01", "2.02", "2.03")
WARRIOR = ("Unit Type", "WS", "BS", "S", "T", "W", "I", "A", "Ld", "Save")


def profile(name, kind, names, values):
    pairs = zip(names, values.split("|"), strict=True)
    return {"name": name, "typeName": kind, "characteristics": [{"name": key, "$text": text} for key, text in pairs]}


def warrior(name, unit_type="Infantry", stats="3|3|3|3|1|3|1|7|5+"):
    return profile(name, "Unit", WARRIOR, f"{unit_type}|{stats}")


def hull(name, unit_type="Tank", stats="3|12|11|10|3"):
    return profile(name, "Vehicle", ("BS", "Front", "Side", "Rear", "HP", "Type"), f"{stats}|{unit_type}")


def gun(name, values='24"|3|-|Rapid Fire'):
    return profile(name, "Weapon", ("Range", "Strength", "AP", "Type"), values)


def text(name, words, kind="Abilities"):
    return profile(name, kind, ["Description"], words)


def pick(name, *parts, number=1, points=0, marked="upgrade", slot=None, rules=(), categories=()):
    """A selection. Its parts are its profiles and the selections inside it."""
    return {
        "name": name,
        "number": number,
        "type": marked,
        "costs": [{"name": " PL", "value": 3}, {"name": "pts", "value": points}],
        "categories": [{"name": each, "primary": each == slot} for each in (*categories, slot) if each],
        "rules": [rule if isinstance(rule, dict) else {"name": rule} for rule in rules],
        "profiles": [part for part in parts if "characteristics" in part],
        "selections": [part for part in parts if "characteristics" not in part],
    }


def model(name, *parts, unit_type="Infantry", **details):
    return pick(name, warrior(name, unit_type), *parts, marked="model", **details)


def weapon(name, values='24"|3|-|Rapid Fire', **details):
    return pick(name, gun(name, values), **details)


def squad(*parts, name="Squad", slot="Troops", **details):
    return pick(name, *parts, marked="unit", slot=slot, **details)


def force(*selections, name="Patrol", forces=()):
    return {"name": name, "catalogueName": "Dune Wardens", "selections": list(selections), "forces": list(forces)}


def roster(*selections, forces=None, game="A Game of Ours", points=None):
    forces = forces or [force(*selections)]
    costs = [{"name": "pts", "value": _total({"forces": forces}) if points is None else points}]
    return {"name": "Gué Patrol", "gameSystemName": game, "costs": costs, "forces": forces}


def _total(node):
    own = node["costs"][-1]["value"] if "costs" in node else 0
    return own + sum(map(_total, node.get("selections", []) + node.get("forces", [])))


def as_json(document):
    return json.dumps({"roster": document}, ensure_ascii=False).encode()


def as_xml(document, version="2.03"):
    root = _element(None, "roster", document, version)
    root.set("xmlns", "http://www.battlescribe.net/schema/rosterSchema")
    return b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n' + tostring(root, "utf-8").replace(
        b"><", b">\n<"
    )


def _element(parent, tag, node, version):
    node = _in_version(tag, dict(node), version)
    element = Element(tag) if parent is None else SubElement(parent, tag)
    for key, value in node.items():
        if key == "$text":
            element.text = value
        elif key == "description":
            SubElement(element, key).text = value
        elif isinstance(value, list):
            holder = SubElement(element, key)
            for item in value:
                _element(holder, "category" if key == "categories" else key[:-1], item, version)
        else:
            element.set(key, str(value).lower() if isinstance(value, bool) else str(value))
    return element


def _in_version(tag, node, version):
    if version < "2.02" and tag == "characteristic":
        node["value"] = node.pop("$text")
    if version < "2.02" and tag == "profile":
        node["type" if version == "1.15" else "profileTypeName"] = node.pop("typeName")
    if version == "1.15" and "costs" in node:
        node["points"] = node.pop("costs")[-1]["value"]
    if version == "1.15" and tag == "force":
        node["forceTypeName"] = node.pop("name")
    if version < "2.01" and tag == "force":
        node["categories"] = [
            {"name": each["categories"][-1]["name"], "selections": [each | {"categories": each["categories"][:-1]}]}
            for each in node.pop("selections")
        ]
    return node


def zipped(entries, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return file.getvalue()


def load(data, ruleset=COC):
    return import_roster(data, referee().library.ruleset(ruleset))


def army(*selections, **details):
    return load(as_xml(roster(*selections, **details)))


def patrol():
    """A setting, a captain, and ten wardens with their carrier."""
    return roster(
        pick("Allegiance", pick("Loyal"), slot="Configuration"),
        model("Captain", weapon("Sabre", "-|+ 1|3|Melee", points=10), unit_type="Infantry (ch)", points=50, slot="HQ:"),
        squad(
            model("Warden", weapon("Carbine", number=9), number=9, points=54),
            model("Sergeant", weapon("Sidearm", "12|3|-|pistol"), unit_type="Infanty (Character)", points=11),
            pick("Carrier", hull("Carrier", "Tank, Transport (10)"), points=35),
            name="Wardens",
        ),
    )
