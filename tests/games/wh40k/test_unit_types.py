import pytest

from umpire.games.wh40k.unit_types import category_type, movement_types, read_unit_types


@pytest.mark.parametrize(
    ("text", "types", "moves"),
    [
        ("Infanty (ch)", "INFANTRY CHARACTER", ""),
        ("Jump, Infantry (Character", "JUMP INFANTRY CHARACTER", "jump-unit"),
        ("Jetpack Monsterous Creatures", "JET_PACK MONSTROUS_CREATURE", "monstrous-creature jet-pack"),
        ("Flying Monstrous Creature", "FLYING MONSTROUS_CREATURE", "flying-monstrous-creature"),
        ("Bike (Eldar Jetbike)", "BIKE JETBIKE", "jetbike"),
        ("Cavalry (Antigrav)", "CAVALRY ANTIGRAV", "jetbike"),
        ("Beasts and Cavalry", "BEAST CAVALRY", "beast cavalry"),
        ("Infantry, Psyker Level 2", "INFANTRY PSYKER", ""),
        ("Vechicle(Fast Skimmer, Open topped)", "VEHICLE FAST SKIMMER OPEN_TOPPED", ""),
        ("Super Heavy Flier", "SUPER_HEAVY FLYER", ""),
        ("Tank, Heavy", "TANK HEAVY", ""),
        ("-", "", ""),
    ],
)
def test_a_unit_type_is_read_word_by_word(text, types, moves):
    found = read_unit_types(text)
    assert (list(found.types), found.unread) == (types.split(), ())
    assert movement_types(found.types) == moves.split()


@pytest.mark.parametrize("text", ["Tank, Transport (10)", "Tank, Tansport 10", "Tank, Transport - 10 Models"])
def test_a_transport_keeps_its_capacity(text):
    found = read_unit_types(text)
    assert (found.types, found.capacity, found.unread) == (("TANK", "TRANSPORT"), 10, ())


def test_an_unknown_word_is_handed_back_and_the_rest_is_read():
    found = read_unit_types("Infantry (Tunneller)")
    assert (found.types, found.unread) == (("INFANTRY",), ("tunneller",))


@pytest.mark.parametrize(
    ("name", "types"),
    [
        ("Jump Units", "JUMP"),
        ("Beasts and Cavalry", "BEAST CAVALRY"),
        ("Super-heavy Sub-type", "SUPER_HEAVY"),
        ("Heavy Support", ""),
        ("Fast Attack", ""),
        ("Night", ""),
    ],
)
def test_a_category_gives_types_only_if_it_names_nothing_else(name, types):
    assert list(category_type(name)) == types.split()
