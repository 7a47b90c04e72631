"""The named buffs: their levels, durations and opposites, and who may give them."""

import pytest

from bot.rulesets import ruleset_for
from tests.support.table import GM, OWNER, STRANGER

BUFFS = {name: rule for name, rule in ruleset_for("save").conditions.items() if rule.buff}


@pytest.fixture
async def ulf(table):
    await table.play("character add Ulf fort 5 defense 15 str +3 con +2\nweapon add Ulf: axe 1d8+3 hit +5")
    await table.play("character add Dummy toughness 500 defense 20")
    return table


async def borne(table):
    return next(each for each in (await table.state())[2].values() if each.name == "Ulf").conditions


async def swings(table, words="axe"):
    results = (await table.play(f"attack {words} by Ulf vs Dummy", dice=[10] * 9)).data["results"]
    return [(each["needs"], each["bonus"]) for each in results]


async def test_every_buff_is_given_exported_and_undone(ulf):
    for name, rule in BUFFS.items():
        await ulf.play(f"condition add Ulf: {name} {'fire' * (rule.takes == 'energy')} level 7")
        assert (await ulf.sheet("Ulf"))["conditions"] == [rule.given_as or name]
        await ulf.play("undo")
    await ulf.play("condition add Ulf: magic weapon level 3\ncondition add Ulf: charm +1 luck saves, resist acid 5")
    before, exported = await borne(ulf), (await ulf.play("export")).file.content
    await ulf.play("character remove Ulf")
    await ulf.play("import skip", file=exported)
    assert await borne(ulf) == before


@pytest.mark.parametrize(
    ("words", "rounds"),
    [
        ("bless level 3", 30),
        ("bless", None),
        ("bless level 3 2 rounds", 2),
        ("divine favor", 10),
        ("rage", 7),
        ("rage level 11", 8),
    ],
)
async def test_a_buff_has_its_own_duration(ulf, words, rounds):
    await ulf.play(f"condition add Ulf: {words}")
    assert [each.rounds for each in await borne(ulf)] == [rounds]


@pytest.mark.parametrize(
    ("words", "figures"),
    [
        *((f"divine favor level {level}", (15 - by, 7 + by)) for level, by in [(1, 1), (5, 1), (6, 2), (30, 6)]),
        *((f"inspire courage level {level}", (15 - by, 7 + by)) for level, by in [(7, 1), (8, 2), (14, 3), (20, 4)]),
        ("enlarged", (15, 11)),
        ("magic weapon", (14, 8)),
        ("blessed damage +4", (15, 11)),
    ],
)
async def test_its_figures(ulf, words, figures):
    await ulf.play(f"condition add Ulf: {words}")
    assert await swings(ulf) == [figures]


async def test_opposites_leave_neither(ulf):
    assert "cancels slow" in (await ulf.play("condition add Ulf: slowed\ncondition add Ulf: haste")).text
    assert await borne(ulf) == ()


async def test_haste_gives_even_one_bonus_a_full_attack(ulf):
    await ulf.play("condition add Ulf: haste")
    assert (await swings(ulf, "axe full"), await swings(ulf)) == ([(14, 7)] * 2, [(14, 7)])


async def test_what_is_good_for_one_roll_is_spent(ulf):
    await ulf.play("condition add Ulf: true strike")
    assert await swings(ulf, "axe x2") == [(-5, 7), (15, 7)]
    for line in ("check Ulf: will", "attack +0 lethal vs Ulf rolled 20"):
        assert "1 guidance" in (await ulf.play(f"condition add Ulf: guidance\n{line}")).text
        assert await borne(ulf) == ()


async def test_a_buff_on_one_weapon_asks_which(ulf):
    await ulf.play("weapon add Ulf: dagger 1d4+3 hit +5")
    assert "axe or dagger" in await ulf.refusal("condition add Ulf: magic weapon")
    await ulf.play("condition add Ulf: magic weapon on dagger\ncharacter edit Dummy dr 5/magic")
    assert await swings(ulf, "axe and dagger") == [(15, 2), (14, 6)]


async def test_only_the_best_resistance_counts(ulf):
    await ulf.play("character edit Dummy resist fire 5\ncondition add Dummy: warded resist fire 10 1 hour")
    await ulf.play("condition add Dummy: resist energy cold level 7\ncondition add Dummy: resist energy acid")
    replies = [await ulf.play(f"attack 30 {energy} vs Dummy") for energy in ("fire", "cold", "acid", "sonic")]
    assert [each.data["results"][0]["bonus"] for each in replies] == [20, 10, 20, 30]


async def test_rage_leaves_fatigue_for_the_fight(ulf):
    await ulf.play("initiative start Ulf 10\ncondition add Ulf: rage 1 round\nnext")
    assert (await ulf.sheet("Ulf"))["conditions"] == ["fatigued"]
    await ulf.play("initiative end")
    assert await borne(ulf) == ()


@pytest.mark.parametrize(("rest", "left"), [("59 minutes", "exhausted"), ("1 hour", "fatigued"), ("8 hours", "")])
async def test_rest_eases_exhaustion(ulf, rest, left):
    await ulf.play(f"condition add Ulf: exhausted\nrest {rest}")
    assert (await ulf.sheet("Ulf"))["conditions"] == left.split()


async def test_fear_from_attacks_mounts_up(ulf):
    for worst in ("shaken", "frightened", "panicked"):
        await ulf.play("attack will 30 or shaken vs Ulf rolled 5")
        assert (await borne(ulf))[-1].name == worst


async def test_the_confused_roll_as_their_turn_starts(ulf):
    await ulf.play("condition add Ulf: confused")
    assert "babbles" in (await ulf.play("initiative start Ulf 10", dice=[50])).text


async def test_a_bare_heal_keeps_what_helps(ulf):
    for words in ("bless", "bane level 2", "shield", "slow", "ring +1 deflection defense", "hex -1 attack", "prone"):
        await ulf.play(f"condition add Ulf: {words}")
    assert "slow, hex and prone removed" in (await ulf.play("heal Ulf")).text
    assert (await ulf.sheet("Ulf"))["conditions"] == ["ring", "shield"]


async def test_a_player_may_give_only_a_helpful_named_buff_and_only_to_a_players_character(table):
    await table.play("campaign gm me\ncharacter add Ogre", GM)
    await table.play("character add Ulf toughness 5 mine", OWNER)
    await table.play("condition add party: bless level 2", STRANGER)
    for words in ("Ulf: slow", "Ulf: bless attack -9", "Ulf: bless and prone", "Ulf: invisible", "Ogre: bless"):
        assert "not yours" in await table.refusal(f"condition add {words}", STRANGER)


async def test_a_hidden_characters_level_stays_secret(table):
    await table.play("campaign gm me\ncharacter add Lich toughness 5 hidden level 17\ncondition add Lich: rage", GM)
    assert "17" not in (await table.play("status Lich", STRANGER)).text


@pytest.mark.parametrize("words", ["prone level 3", "bless level 0", "bless attack +1 level 3", "resist energy love"])
async def test_a_word_that_would_do_nothing_is_refused(ulf, words):
    await ulf.refusal(f"condition add Ulf: {words}")


@pytest.mark.parametrize(
    ("line", "is_kept"),
    [
        ("cast fireball level 5 dc 14", True),
        ("cast magic missile level 1", True),
        ("cast doom level 1 dc 14", True),
        ("attack 6d6 fire reflex 14 half", True),
        ("attack will 14 or dazed", True),
        ("cast scorching ray level 3", False),
        ("attack axe", False),
        ("attack 1d8 sword", False),  # rolled at the table
        ("attack trip", False),
        ("attack disarm", False),
    ],
)
async def test_only_a_roll_to_hit_spends_what_adds_to_one(ulf, line, is_kept):
    await ulf.play("character add Pal fort 1 bab 30\naction Pal: aid Ulf against Dummy", dice=[10])
    await ulf.play("condition add Ulf: true strike\ncondition add Ulf: guidance\ncondition add Ulf: invisibility")
    await ulf.play(f"{line} by Ulf vs Dummy")
    assert {each.name for each in await borne(ulf)} == ({"true strike", "guidance", "aided"} if is_kept else set())


async def test_the_odds_show_true_strike_on_the_first_swing_alone(ulf):
    await ulf.play("condition add Ulf: true strike")
    text = (await ulf.play("odds 2 axe by Ulf vs Dummy")).text
    assert "hit +5 + 20 true strike vs" in text
    assert "hit +5 vs" in text


@pytest.mark.parametrize("line", ["attack fort 90 or slow 3 rounds", "cast slow level 5 dc 90"])
async def test_a_buff_cancels_its_opposite_however_it_is_given(ulf, line):
    await ulf.play("condition add Ulf: haste")
    assert "On Ulf it cancels haste, which leaves neither." in (await ulf.play(f"{line} vs Ulf", dice=[5])).text
    assert await borne(ulf) == ()


async def test_a_rest_names_a_buff_that_outlasts_it(ulf):
    assert "Ulf still: bless." in (await ulf.play("condition add Ulf: bless\nrest 1 minute")).text


async def test_the_odds_show_a_feint_on_the_first_swing_alone(ulf):
    await ulf.play("character edit Dummy dex +3\naction Ulf: feint Dummy rolled 20/1")
    text = (await ulf.play("odds 2 axe by Ulf vs Dummy")).text
    assert (text.count("vs Defense 17"), text.count("vs Defense 20")) == (1, 1)
