import pytest
import rfc8785
from hypothesis import example, given, settings
from hypothesis import strategies as st

from umpire.wire.documents import MAX_NUMBER, canonical, decode, plain, read_json
from umpire.wire.errors import Unreadable

numbers = st.integers(-MAX_NUMBER, MAX_NUMBER) | st.floats(-MAX_NUMBER, MAX_NUMBER) | st.floats(-0.001, 0.001)
values = st.recursive(
    st.none() | st.booleans() | st.text() | numbers,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=12,
)


@settings(max_examples=400)
@given(values)
@example({"\uffff": 1, "🎲": 2})
@example([1e-5, 1e-7, 1.5e-10, 2.5e-100, -0.0, 2.0, "\x7f\x1f\u2028"])
def test_canonical_json_is_rfc_8785(value):
    assert canonical(plain(value)) == rfc8785.dumps(value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_a_file_is_read_however_windows_saved_it(encoding):
    assert read_json('{\r\n"name": "Würfel"}\r\n'.encode(encoding)) == {"name": "Würfel"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_the_bytes_decide_a_files_encoding_whatever_it_declares(encoding):
    text = '<?xml version="1.0" encoding="UTF-8"?><roster name="Würfel’s patrol"/>'
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "INVALID_JSON"),
        (b'{"a": 1,}', "INVALID_JSON"),
        (b'"\xe9"', "INVALID_ENCODING"),
        (b'"\\ud800"', "INVALID_ENCODING"),
        (b'{"\\ud800": 1}', "INVALID_ENCODING"),
        (b'{"a": 1, "a": 2}', "DUPLICATE_KEY"),
        (b"[" * 33 + b"]" * 33, "TOO_DEEP"),
        (b"[" * 5000 + b"]" * 5000, "TOO_DEEP"),
        (b"9" * 5000, "NUMBER_OUT_OF_RANGE"),
        (b"9007199254740992", "NUMBER_OUT_OF_RANGE"),
        (b"NaN", "NUMBER_OUT_OF_RANGE"),
        (b"1e999", "NUMBER_OUT_OF_RANGE"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_cannot_travel_is_refused(data, code):
    with pytest.raises(Unreadable) as refusal:
        read_json(data)
    assert refusal.value.code == code


@pytest.mark.parametrize("exponent", range(-12, 15))
def test_a_number_of_any_size_is_written_as_rfc_8785_has_it(exponent):
    for digits in ("1", "1.5", "-9.87654321"):
        number = plain(float(f"{digits}e{exponent}"))
        assert canonical(number) == rfc8785.dumps(number)
