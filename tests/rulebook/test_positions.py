import json

from hypothesis import given
from hypothesis import strategies as st

from umpire.rulebook.positions import positions
from umpire.wire.errors import pointer

TEXT = """{
  "a/b": [1, "]}\\"",
    {"c": null,

     "c": {}}, []],
  "": true
}"""

DOCUMENTS = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=10,
)


def test_each_value_has_its_line():
    lines = {"": 1, "/a~1b": 2, "/a~1b/0": 2, "/a~1b/1": 2, "/a~1b/2": 3, "/a~1b/2/c": 5, "/a~1b/3": 5, "/": 6}
    assert positions(TEXT).lines == lines


def test_a_repeated_key_has_both_its_lines():
    assert positions(TEXT).repeated == [("/a~1b/2/c", 5, 3)]


def test_a_missing_field_stands_where_its_object_does():
    assert positions(TEXT).line("/a~1b/2/name/0") == 3


def pointers(value, at=""):
    yield at
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from pointers(item, at + pointer(key))


@given(DOCUMENTS)
def test_every_value_of_any_document_is_found(document):
    assert list(positions(json.dumps(document, indent=1, ensure_ascii=False)).lines) == list(pointers(document))
