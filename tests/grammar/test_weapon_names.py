import pytest

from grammar.lexicon.weapons import tags_in


@pytest.mark.parametrize(
    ("name", "has", "lacks"),
    [
        ("Fireball", {"fire", "stun"}, set()),
        ("fire bolt", {"fire", "ranged"}, set()),
        ("ray of frost", {"cold", "ranged"}, set()),
        ("Ice Pick", {"lethal", "piercing"}, {"cold", "stun"}),
        ("frost giant axe", {"lethal", "slashing"}, {"cold"}),
        ("fire sale", set(), {"fire"}),
        ("cold iron battleaxe", {"cold iron", "slashing"}, {"cold"}),
        ("silver tongue", set(), {"silver"}),
        ("+1 greatsword", {"magic", "two-handed"}, set()),
        ("throwing knives", {"ranged", "lethal"}, {"close"}),
        ("hooves", {"stun", "close"}, set()),
    ],
)
def test_a_whole_name_gives_only_the_tags_that_it_plainly_means(name, has, lacks):
    tags = set(tags_in(name))
    assert (has - tags, lacks & tags) == (set(), set())
