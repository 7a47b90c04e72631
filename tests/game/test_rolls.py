from tests.support.table import GM, OWNER


async def test_the_working_marks_each_die(table):
    reply = await table.play("roll 3d6ro1!kh3 + 2*1d20 vs 60 Big swing", dice=[1, 6, 2, 4, 5, 20])
    assert reply.title == "Big swing: 55, fails by 5, natural 20"
    assert "3d6ro1!kh3 (~1↻~, 6!, ~2~, 4, 5) + 2 × 1d20 (20) = 55 vs 60" in reply.text
    assert (reply.data["totals"], reply.data["margins"]) == ([55], [-5])


async def test_a_dropped_20_is_not_a_natural_20(table):
    assert "natural" not in (await table.play("roll 1d20 dis", dice=[20, 7])).text


async def test_degrees_show_only_in_a_system_that_has_them(table):
    assert "degree" not in (await table.play("roll 21 vs 15")).text
    assert "2 degrees of success" in (await table.play("campaign system mm3e\nroll 21 vs 15")).text


async def test_macros_are_each_users_own_and_take_additions(either_table):
    table = either_table
    await table.play("macro add Stealth 1d20+7", GM)
    await table.restart()
    assert (await table.play("roll stealth-2 adv vs 10", GM, dice=[3, 9])).data["margins"] == [4]
    assert "Did you mean stealth" in await table.refusal("roll stelth", GM)
    assert "not dice" in await table.refusal("roll stealth", OWNER)
    assert "not dice or a keyword" in await table.refusal("macro add d20 1d6", GM)
    await table.play("macro remove stealth\nundo", GM)
    assert (await table.play("macro list", GM)).data["macros"] == {"stealth": "1d20+7"}


async def test_roll_again_acts_once_on_a_double_click_and_again_later(either_table):
    table = either_table
    first = await table.play("roll 1d20+5", GM)
    await table.restart()
    assert (await table.click(first, "Roll again", GM, dice=[10])).title == "15"
    assert "double click" in (await table.click(first, "Roll again", GM)).text
    assert (await table.click(first, "Roll again", OWNER)).status == "ok"
    table.now += 3
    assert (await table.click(first, "Roll again", GM)).status == "ok"
    assert len((await table.play("log")).data["entries"]) == 4


async def test_fairness_counts_undone_dice_and_not_entered_ones(table):
    await table.play("attack +1 stun vs Ogre\nundo\nattack +1 stun vs Ogre rolled 20\nroll 1d20+1d6 adv")
    few = await table.play("fairness")
    assert (few.title, few.data["rolls"]) == ("Too few to judge", 3)
    assert (await table.play("roll 400d20\nfairness")).title == "The dice look fair"
    await table.play("roll 60d20", dice=[20] * 60)
    assert (await table.play("fairness")).title == "The dice look uneven"
