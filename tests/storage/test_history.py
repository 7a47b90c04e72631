"""Undo keeps what changed, and no more."""

from hypothesis import assume, given
from hypothesis import strategies as st

from bot.storage.database import Statement
from bot.storage.patches import difference, patched

_keys = st.sampled_from("abc")
_objects = st.dictionaries(
    _keys,
    st.recursive(
        st.none() | st.integers(0, 2),
        lambda inner: st.lists(inner | st.dictionaries(_keys, inner), max_size=4) | st.dictionaries(_keys, inner),
        max_leaves=8,
    ),
)


@given(_objects, _objects)
def test_a_patch_turns_one_value_into_the_other(now, wanted):
    assume(now != wanted)
    assert patched(now, difference(now, wanted)) == wanted


async def test_marking_500_armed_characters_stores_under_60_kb(table):
    await table.play("character add Orc toughness 3 defense 14")
    for number in range(25):
        await table.play(f"weapon add Orc: blade{'s' * number} 2d6+{number} lethal hit +5")
    await table.play("character add Grunt x499 from Orc")
    before = await table.state()
    await table.play("mark all 1 stun")
    assert (await table.sheet("Grunt 499"))["hits"]["stun"] == 1
    [[entry]] = await table.store.database.read(
        Statement("SELECT body, undo FROM entries ORDER BY number DESC LIMIT 1")
    )
    assert len("".join(entry).encode()) < 60_000
    await table.play("undo")
    assert await table.state() == before
