"""From a roster's text to plain objects and lists. XML takes the shape of New Recruit's JSON."""

import json
import re
from typing import NoReturn
from xml.parsers.expat import ExpatError, ParserCreate, errors

from umpire.rosters.files import SEND_INSTEAD, not_a_roster
from umpire.rosters.limits import MAX_ELEMENTS, MAX_NESTING, too_deep, too_many
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import Unreadable, quoted

_LISTS = frozenset(
    {"forces", "selections", "categories", "profiles", "characteristics", "rules", "costs", "costLimits"}
)
_DATA_FILES = {
    "catalogue": "a catalogue (the options from which armies are built)",
    "gameSystem": "a game system (the rules that catalogues share)",
    "dataIndex": "an index of catalogues",
}
_HTML = re.compile(r"<(?:!doctype html|html|head|body|div|style|meta)\b", re.IGNORECASE)
_ROSTER_START = re.compile(r'<\?xml|<roster\b|\{\s*"(?:roster|name|units)"\s*:')
_ENDS_EARLY = {
    errors.codes[message]
    for message in (errors.XML_ERROR_NO_ELEMENTS, errors.XML_ERROR_UNCLOSED_TOKEN, errors.XML_ERROR_PARTIAL_CHAR)
}
_CHUNK = 2**18


def read_document(text: str) -> JsonObject:
    """An object with the key `roster`, or one with `units`, which is an army already."""
    if text.startswith("<"):
        return _xml(text)
    if re.match(r'\{\s*(?:["}]|$)|\[\s*[\[{\]]', text):
        return _json(text)
    if "\0" in text[:_CHUNK]:
        raise not_a_roster("NOT_A_ROSTER", "a binary file of an unknown kind")
    if start := _ROSTER_START.search(text, 0, _CHUNK):
        before = quoted(text[: start.start()].strip())
        raise Unreadable(
            "NOT_A_ROSTER", f"The roster has other text before it: {before}. Remove all that is around it."
        )
    raise not_a_roster("TEXT_EXPORT", "plain text, such as a list's text export, which holds no profiles")


def items(element: JsonObject, key: str) -> list[JsonObject]:
    """The objects in one of an element's lists. Anything else there is passed over."""
    found = element.get(key)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def _xml(text: str) -> JsonObject:
    if _HTML.search(text, 0, 1000) and "<roster" not in text[:1000]:
        raise not_a_roster("HTML_EXPORT", "an HTML page, such as a list's HTML export")
    builder = _XmlBuilder()
    # ElementTree, and defusedxml on top of it, would take as long again as the parser and the builder together.
    parser = ParserCreate(namespace_separator="}")
    parser.StartDoctypeDeclHandler = _refuse_doctype
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.text.append
    try:
        for start in range(0, len(text), _CHUNK):  # Other threads get their turn between chunks.
            parser.Parse(text[start : start + _CHUNK])
        parser.Parse("", True)
    except ExpatError as error:
        if error.code in _ENDS_EARLY:
            raise _truncated("XML") from None
        raise Unreadable("INVALID_XML", f"This XML is damaged: {error}. {SEND_INSTEAD}") from None
    return {"roster": builder.roster}


def _refuse_doctype(*_: object) -> NoReturn:
    """Only a DOCTYPE can declare an entity, and the parser stops here, before it reads any."""
    detail = f"This XML has a DOCTYPE. No roster does, and entities are never expanded. {SEND_INSTEAD}"
    raise Unreadable("XML_ENTITIES", detail)


class _XmlBuilder:
    """The handlers for the XML parser, which hold it to the limits as it goes."""

    def __init__(self) -> None:
        self.roster: JsonObject = {}
        self.text: list[str] = []
        self._open: list[Json] = []
        self._elements = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if self._elements > MAX_ELEMENTS:
            raise too_many(MAX_ELEMENTS, "elements")
        if len(self._open) >= MAX_NESTING:
            raise too_deep()
        element: Json = attributes
        if not self._open:
            if (name := tag.rpartition("}")[2]) != "roster":
                raise _other_document(name, f"XML whose root is {quoted(name)}")
            self.roster = element
        elif type(parent := self._open[-1]) is list:
            parent.append(element)
        elif (name := tag.rpartition("}")[2]) in _LISTS:
            element = parent[name] = []
        self._open.append(element)
        self.text.clear()

    def end(self, tag: str) -> None:
        element = self._open.pop()
        if tag.endswith("characteristic"):
            element["$text"] = "".join(self.text)
        elif tag.endswith("description") and isinstance(parent := self._open[-1], dict):
            parent["description"] = "".join(self.text)


def _json(text: str) -> JsonObject:
    # The parser cannot be interrupted, so what it would build is counted first.
    if text.count("{") + text.count("[") > MAX_ELEMENTS or text.count(",") > 5 * MAX_ELEMENTS:
        raise too_many(MAX_ELEMENTS, "elements")
    try:
        document = json.loads(text, strict=False)
    except RecursionError:
        raise too_deep() from None
    except json.JSONDecodeError as error:
        if error.msg.startswith("Unterminated") or re.fullmatch(r"[\w.+\\-]{0,12}", text[error.pos :]):
            raise _truncated("JSON") from None
        raise Unreadable("INVALID_JSON", f"This JSON is damaged: {error}. {SEND_INSTEAD}") from None
    except ValueError:
        raise Unreadable("NUMBER_OUT_OF_RANGE", "The JSON holds a number with thousands of digits.") from None
    _check_nesting(document)
    if not isinstance(document, dict):
        raise not_a_roster("NOT_A_ROSTER", "a JSON list")
    if isinstance(document.get("roster"), dict) or "units" in document:
        return document
    raise _other_document(next((key for key in _DATA_FILES if key in document), ""), 'JSON with no "roster" in it')


def _check_nesting(document: Json) -> None:
    level = [document]
    for _ in range(MAX_NESTING + 1):
        inner = (item for value in level for item in (value.values() if isinstance(value, dict) else value))
        level = [item for item in inner if isinstance(item, dict | list)]
    if level:
        raise too_deep()


def _truncated(what: str) -> Unreadable:
    return Unreadable("TRUNCATED_FILE", f"This {what} is truncated. Save or download it again, and send all of it.")


def _other_document(root: str, otherwise: str) -> Unreadable:
    if root in _DATA_FILES:
        return not_a_roster("CATALOGUE", _DATA_FILES[root])
    return not_a_roster("NOT_A_ROSTER", otherwise)
