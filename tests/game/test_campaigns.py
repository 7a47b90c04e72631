import pytest

from bot.storage.records import Place
from tests.support.table import GM, HERE, OWNER, STRANGER

OTHER, ABROAD, THREAD, DIRECT = Place(11, 1), Place(20, 2), Place(12, 1, HERE.channel), Place(30)


@pytest.fixture
def table(either_table):
    return either_table


async def test_each_channel_has_its_own_and_a_thread_shares_its_parents(table):
    await table.play("character add Ogre", GM, THREAD)
    await table.play("character add Wolf", GM, DIRECT)
    assert [await table.names(place) for place in (HERE, THREAD, OTHER, DIRECT)] == [["Ogre"], ["Ogre"], [], ["Wolf"]]


async def test_a_thread_can_start_its_own_and_go_back_to_following(table):
    await table.play("character add Ogre")
    await table.play("campaign new Side\ncharacter add Wolf", place=THREAD)
    assert (await table.names(), await table.names(THREAD)) == (["Ogre"], ["Wolf"])
    await table.play("campaign use main", place=THREAD)
    await table.play("campaign new Sequel\ncharacter add Orc")
    await table.play("character add Cat", place=THREAD)
    assert await table.names() == ["Orc", "Cat"]


@pytest.mark.parametrize("which", ["Heroes", f"<#{HERE.channel}>"])
async def test_sharing_needs_the_same_server_and_the_right_to_run_it(table, which):
    await table.play("campaign gm me\ncampaign new Heroes\ncharacter add Ogre", GM)
    assert "no campaign" in await table.refusal(f"campaign use {which}", GM, ABROAD)
    assert "no campaign" in await table.refusal(f"campaign use {which}", GM, DIRECT)
    assert "GM" in await table.refusal(f"campaign use {which}", STRANGER, OTHER)
    await table.play(f"campaign use {which}\nmark Ogre stun", GM, OTHER)
    await table.play("mark Ogre stun", GM)
    assert (await table.sheet("Ogre", OTHER))["hits"]["stun"] == 2


async def test_starting_and_switching_can_be_undone(table):
    await table.play("character add Ogre\ncampaign new Two\ncampaign use Main")
    assert "already has" in await table.refusal("campaign new two")
    assert (await table.play("undo\ncampaign show")).title == "Two"
    assert (await table.play("undo\ncampaign show")).data["others"] == []
    assert await table.names() == ["Ogre"]


async def test_deleting_asks_first_keeps_the_gm_and_can_be_undone(table):
    await table.play("campaign gm me\ncampaign rename Saga\ncharacter add Ogre", GM)
    await table.play("campaign use Saga", GM, OTHER)
    question = await table.send("campaign delete", GM)
    assert await table.names() == ["Ogre"]
    deleted = await table.click(question, "Delete Saga", GM)
    assert (await table.names(), await table.names(OTHER)) == ([], [])
    await table.refusal("campaign system track", OWNER)
    await table.click(deleted, "Undo", GM)
    assert (await table.names(), await table.names(OTHER)) == (["Ogre"], ["Ogre"])


async def test_deleting_lands_on_the_channels_other_campaign(table):
    await table.play("character add Ogre\ncampaign new Two\ncampaign new Three\ncampaign delete Two confirm")
    assert (await table.play("campaign show")).data["others"] == ["Main"]
    await table.play("campaign delete confirm")
    assert await table.names() == ["Ogre"]


async def test_a_button_does_nothing_in_another_campaign(table):
    added = await table.play("character add Ogre", GM)
    await table.play("campaign new Two", GM)
    assert "not being played here" in (await table.click(added, "Undo", GM)).text


async def test_a_campaign_begun_in_the_terminal_joins_its_server_on_first_use(table):
    await table.play("campaign new Prep\ncharacter add Ogre", place=Place(HERE.channel))
    await table.play("roll 1d6", GM)
    await table.play("campaign use Prep", GM, OTHER)
    assert await table.names(OTHER) == ["Ogre"]


async def test_a_confirmation_deletes_the_very_campaign_that_it_asked_about(table):
    await table.play("character add Wolf", GM, OTHER)
    await table.play("character add Ogre", GM)
    question = await table.send("campaign delete", GM)
    await table.play("campaign rename Keeper", GM)
    assert (await table.click(question, "Delete Main", GM)).title == "Deleted Keeper"
    assert (await table.names(), await table.names(OTHER)) == ([], ["Wolf"])


async def test_deleting_another_channels_campaign_names_the_channel_and_always_asks(table):
    await table.play("character add Wolf", GM, OTHER)
    await table.play("campaign rename Keeper", GM)
    question = await table.send("campaign delete Main confirm", GM)
    assert (f"#{OTHER.channel}" in question.text, await table.names(OTHER)) == (True, ["Wolf"])
    await table.click(question, "Delete Main", GM)
    assert await table.names(OTHER) == []


async def test_undoing_a_deletion_leaves_a_channel_that_another_gm_has_taken(table):
    await table.play("campaign gm me\ncampaign rename Saga\ncharacter add Ogre", GM)
    await table.play("campaign use Saga", GM, OTHER)
    await table.play("campaign delete confirm", GM)
    await table.play("campaign gm me\ncharacter add Wolf", STRANGER, OTHER)
    await table.play("undo", GM)
    assert (await table.names(), await table.names(OTHER)) == (["Ogre"], ["Wolf"])


async def test_only_its_own_gm_brings_a_deleted_campaign_back(table):
    await table.play("campaign gm me\ncampaign rename Saga", GM, OTHER)
    await table.play("character add Ogre", GM)
    await table.click(await table.send("campaign delete Saga", GM), "Delete Saga", GM)
    assert "GM" in await table.refusal("undo", STRANGER)


async def test_a_gm_who_has_stepped_down_cannot_undo_that(table):
    await table.play(f"campaign gm me {OWNER}\ncampaign gm remove me", GM)
    assert "Only the GM" in await table.refusal("undo", GM)


async def test_a_stranger_cannot_undo_the_deletion_of_another_channels_campaign(table):
    await table.play("campaign rename Saga", OWNER, OTHER)
    await table.click(await table.send("campaign delete Saga", OWNER), "Delete Saga", OWNER)
    assert "its own channel" in await table.refusal("undo", STRANGER)
    await table.play("undo", OWNER)
    assert (await table.play("campaign show", OWNER, OTHER)).title == "Saga"


async def test_a_change_of_campaign_that_is_the_newest_is_undone_alone(table):
    await table.play("character add Ogre\ncampaign new Two\ncampaign use Main")
    undone = await table.play("undo 2")
    assert (undone.data["undone"], "undone alone" in undone.text) == ([2], True)
    await table.play("campaign use Main")
    assert await table.names() == ["Ogre"]


async def test_a_campaign_is_restored_only_in_its_own_channel_by_its_gm_and_for_30_days(table):
    await table.play("campaign gm me\ncampaign rename Saga\ncampaign delete confirm\ncampaign gm clear", GM)
    assert "No campaign" in await table.refusal("campaign restore Saga", GM, OTHER)
    assert "GM" in await table.refusal("campaign restore Saga", STRANGER)
    assert "/campaign restore Saga" in await table.refusal("campaign restore Sega", GM)
    table.now += 30 * 86_400 - 1
    assert await table.suggest("campaign restore", "", GM) == ["Saga"]
    assert (await table.play("campaign show", GM, THREAD)).data["deleted"] == ["Saga"]
    table.now += 1
    assert "No campaign" in await table.refusal("campaign restore Saga", GM)


async def test_a_player_cannot_restore_what_the_channels_gm_has_deleted(table):
    await table.play("campaign rename Saga\ncampaign delete confirm\ncampaign gm me", GM)
    assert "GM" in await table.refusal("campaign restore Saga", OWNER)


async def test_namesakes_are_restored_newest_first_under_names_of_their_own(table):
    for creature in ("Ogre", "Wolf"):
        await table.play(f"character add {creature}\ncampaign delete confirm")
        table.now += 1
    for name, creature in (("Main (2)", "Wolf"), ("Main (3)", "Ogre")):
        assert (await table.play("campaign restore main")).title == f"Restored {name}"
        await table.play(f"campaign use {name}")
        assert await table.names() == [creature]


async def test_a_full_channel_has_no_room_to_restore(table, monkeypatch):
    monkeypatch.setattr("bot.rules.limits.CAMPAIGNS", 2)
    await table.play("campaign rename Saga\ncampaign delete confirm\ncampaign new Two")
    assert "at most 2" in await table.refusal("campaign restore Saga")
