"""Simulated fights between sides whose chances can be worked out on paper."""

from dataclasses import replace

import pytest

from bot import bestiary
from bot.odds import fights
from bot.rulesets import ruleset_for

FIGHTS = 400
SLAYER = "+90 lethal"  # fells a Toughness of 0 whatever is rolled


def about(chance):
    """Within four standard errors."""
    return pytest.approx(chance, abs=4 * (chance * (1 - chance) / FIGHTS) ** 0.5)


@pytest.fixture(params=["save", "track"])
def duel(request, table):
    async def fought(red, blue, *weapons, fights=FIGHTS):
        await table.play(f"character add Red {red}\ncharacter add Blue {blue}")
        if request.param != "save":
            await table.play(f"campaign system {request.param}")
        for weapon in weapons:
            await table.play(f"weapon add {weapon}")
        return (await table.play(f"simulate Red vs Blue battles {fights} seed 7")).data

    return fought


FIRST, SECOND = "toughness 0 defense 20 initiative 30", "toughness 0 defense 20"


@pytest.mark.parametrize(
    ("blue", "decoy"),
    [("", "-40 lethal"), ("", "+200 lethal hit -20"), ("immune fire", "+200 fire")],
    ids=["weak", "wild", "resisted"],
)
async def test_each_fights_with_the_weapon_that_does_most_to_its_foe(duel, blue, decoy):
    weapons = f"Red: alpha {decoy}", f"Red: beta {SLAYER}", f"Red: gamma {decoy}", f"Blue: delta {SLAYER}"
    found = await duel(FIRST, f"{SECOND} {blue}", *weapons, fights=40)
    assert (found["wins"], found["rounds"], found["falls"]) == ([1, 0], 1, {"Red": 0, "Blue": 1})


async def test_a_swing_must_hit(duel):
    found = await duel(FIRST, SECOND, f"Red: axe {SLAYER} hit +4", f"Blue: pike {SLAYER}")
    assert found["wins"][0] == about(5 / 20)


async def test_a_routine_is_fought_with_all_its_swings(duel):
    found = await duel(FIRST, SECOND, f"Red: axe {SLAYER} hit +4", "Red: whirl = 3 axes", f"Blue: pike {SLAYER}")
    assert found["wins"][0] == about(1 - (15 / 20) ** 3)


@pytest.mark.parametrize(("bonus", "chance"), [(30, 1), (-30, 0), (0, 1 / 2), (5, 295 / 400)])
async def test_initiative_is_rolled_and_decides_who_strikes_first(duel, bonus, chance):
    found = await duel(f"toughness 0 initiative {bonus}", "toughness 0", f"Red: axe {SLAYER}", f"Blue: pike {SLAYER}")
    assert found["wins"][0] == about(chance)


async def test_the_stunned_do_not_attack(duel):
    """Blue fells Red at its first chance, and gets one only on the natural 20 that saves it from a round's stun."""
    found = await duel(FIRST, SECOND, "Red: shriek will 90 or stunned 1 round", f"Blue: pike {SLAYER}", fights=100)
    assert found["rounds"] == pytest.approx((1 - 0.95**50) / 0.05, abs=6)


async def test_a_save_that_negates_is_rolled(duel):
    found = await duel(FIRST, f"{SECOND} ref 3", f"Red: bolt {SLAYER} reflex 10 negates", f"Blue: pike {SLAYER}")
    assert found["wins"][0] == about(6 / 20)


async def test_sides_that_cannot_hurt_each_other_reach_a_stalemate(duel):
    found = await duel(
        f"{FIRST} immune fire", f"{SECOND} immune cold", "Red: ray +9 cold", "Blue: jet +9 fire", fights=5
    )
    assert (found["wins"], found["stalemates"]) == ([0, 0], 5)


async def test_a_seed_repeats_a_run_and_the_campaign_is_untouched(table):
    await table.play("character add Ogre\ncharacter add Troll")
    before = await table.state()
    runs = [(await table.play(f"simulate Ogre vs Troll battles 60 seed {seed}")).data for seed in (3, 3, 4)]
    assert runs[0] == runs[1] != runs[2] | {"seed": 3}
    assert await table.state() == before


async def test_fights_that_run_out_of_time_are_answered_with_those_that_are_done(table, monkeypatch):
    async def with_no_time(job, *arguments, **options):
        return job.function(*job.arguments, time_allowed=-1)

    whole = await table.play("simulate Troll vs Ogre battles 1 seed 4")
    monkeypatch.setattr(table.workers.slow, "run", with_no_time)
    cut = await table.play("simulate Troll vs Ogre battles 20000 seed 4")
    assert cut.data == whole.data
    assert "I stopped there" in cut.text and "“battles 1 seed 4”" in cut.text and "I stopped" not in whole.text


def test_with_no_count_a_crowd_fights_fewer_times_than_a_pair(monkeypatch):
    monkeypatch.setattr(fights, "_DEFAULT_WORK", 600)
    orc, ruleset = bestiary.creature("orc"), ruleset_for("save")

    def fought(size):
        orcs = [replace(orc, id=key, name=f"Orc {key}") for key in range(2 * size)]
        return fights.simulate(ruleset, (orcs[:size], orcs[size:]), None, seed=1).count

    assert 1 <= fought(20) < 4 and 20 < fought(1) < 200
