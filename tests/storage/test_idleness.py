"""The purge of idle campaigns, on both databases."""

import pytest

from bot.storage import idleness, upkeep
from bot.storage.records import Place
from tests.support.table import GM, HERE, OWNER

DAY = 86_400
ABROAD, THREAD = Place(20, 2), Place(11, 1, 10)


async def sweep(table, after, *, days=90, is_mine=lambda guild: True):
    """Let some days pass. Returns what each channel was told."""
    told = []

    def teller(news):
        async def tell(channel):
            told.append((news, channel.id, *sorted(channel.campaigns.values())))

        return tell

    table.now += after * DAY
    await upkeep.purge_expired(table.store.database, table.now)
    await idleness.warn_idle(table.store.database, days, table.now, is_mine, teller("warned"))
    await idleness.delete_idle(table.store.database, days, table.now, is_mine, teller("deleted"))
    return told


@pytest.fixture
async def idle(either_table):
    await either_table.play("campaign gm me\ncharacter add Brak toughness 4\nlibrary save Brak", GM)
    return either_table


async def test_a_warning_then_a_deletion_that_can_be_taken_back(idle):
    told = [await sweep(idle, days) for days in (75, 1, 13)]
    assert (told, await idle.names()) == ([[], [("warned", 10, "Main")], []], ["Brak"])
    assert (await sweep(idle, 1), await idle.names()) == ([("deleted", 10, "Main")], [])
    assert await sweep(idle, 29) == []
    assert "Only that campaign's GM" in await idle.refusal("campaign restore Main", OWNER)
    await idle.play("campaign restore Main\ncampaign use Main", GM)
    assert (await sweep(idle, 2), await idle.names()) == ([], ["Brak"])


async def test_it_is_erased_30_days_later_and_the_library_is_not(idle):
    for days in (76, 14, 30):
        await sweep(idle, days)
    assert (await idle.store.campaigns_of(GM), await idle.store.restorable(HERE)) == ([], [])
    await idle.play("character add Brak", GM)
    assert "Toughness 4" in (await idle.play("status Brak", GM)).text


async def test_turning_it_on_deletes_nothing_at_once_and_an_old_warning_is_given_again(idle):
    for days in (1_000, 28, 365):
        assert await sweep(idle, days) == [("warned", 10, "Main")]
    assert [await sweep(idle, days) for days in (13, 1)] == [[], [("deleted", 10, "Main")]]


@pytest.mark.parametrize("days", [30, 90])
async def test_a_roll_in_a_thread_keeps_it_and_the_next_idle_spell_has_its_own_warning(idle, days):
    await sweep(idle, days, days=days)
    await idle.play("roll 1d20", OWNER, THREAD)
    told = [(day, news) for day in range(1, days + 15) for news, *_ in await sweep(idle, 1, days=days)]
    [(warned, first), (deleted, second)] = told
    assert (first, second, deleted - warned, deleted >= days) == ("warned", "deleted", 14, True)


async def test_a_table_that_still_meets_keeps_what_it_has_put_aside(idle):
    await idle.play("character add Wolf", GM, Place(12, 1))
    await idle.play("campaign new Sequel", GM)
    await idle.play("campaign use Sequel", GM, Place(12, 1))
    for _ in range(3):
        assert await sweep(idle, 60) == []
        await idle.play("roll 1d6", GM)
    assert sorted(await sweep(idle, 80)) == [("warned", 10, "Main", "Sequel"), ("warned", 12, "Main")]


async def test_the_terminal_and_other_shards_are_left_alone(idle):
    await idle.play("character add Wolf", place=Place(0))
    await idle.play("character add Wolf", place=ABROAD)
    await idle.play("character add Wolf", place=Place(30))
    told = [each for days in (90, 14) for each in await sweep(idle, days, is_mine=lambda guild: guild != 2)]
    assert sorted(channel for _, channel, _ in told) == [10, 10, 30, 30]


async def test_a_game_that_resumes_during_the_sweep_is_kept(idle):
    async def meanwhile(channel):
        await idle.play("roll 1d6", place=ABROAD)

    idle.now += 1
    await idle.play("character add Wolf", place=ABROAD)
    await sweep(idle, 90)
    assert await idleness.delete_idle(idle.store.database, 90, idle.now + 14 * DAY, lambda guild: True, meanwhile) == 1
    assert (await idle.names(), await idle.names(ABROAD)) == ([], ["Wolf"])
