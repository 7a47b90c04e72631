import tomllib
from collections import Counter
from importlib.resources import files

import pytest


def load(name):
    return tomllib.loads(files("grammar.lexicon").joinpath(name).read_text("utf-8"))


def repeated(spellings):
    return [spelling for spelling, count in Counter(spellings).items() if count > 1]


def weapon_words():
    data = load("weapons.toml")
    tables = ("weapons", "powers", "energies", "qualities")
    return [word for table in tables for words in data[table].values() for word in words]


def unplayed_words(family):
    data = load("unplayed.toml")
    described = [spelling for key in [*data["any"], *data[family]] for spelling in key.split("|")]
    named = [name for names in data["by_name"][family].values() for name in names]
    return data["in_totals"] + described + named


def test_no_weapon_word_is_listed_twice():
    assert repeated(weapon_words()) == []


@pytest.mark.parametrize("family", ["d20", "mm3e"])
def test_a_system_sees_each_unplayed_spelling_once(family):
    assert repeated(unplayed_words(family)) == []


@pytest.mark.parametrize(("family", "shared"), [("d20", set()), ("mm3e", {"slam"})])
def test_a_weapon_word_is_a_rule_only_where_a_system_makes_it_one(family, shared):
    assert set(weapon_words()) & set(unplayed_words(family)) == shared


@pytest.mark.parametrize("table", ["any", "d20", "mm3e"])
def test_each_entry_says_what_it_does_and_has_only_known_fields(table):
    for key, entry in load("unplayed.toml")[table].items():
        assert set(entry) - {"by_hand", "condition", "how"} in ({"does"}, {"why"}), key
