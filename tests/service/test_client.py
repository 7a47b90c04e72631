import copy

import pytest

from bot.cogs.client import ToughnessBot
from bot.cogs.syncing import differences
from bot.config import Config
from tests.support.furnished import furniture


@pytest.fixture
async def client(table):
    async with ToughnessBot(table.game, Config(shard_count=1)) as unconnected:
        await unconnected.add_commands()
        yield unconnected


@pytest.fixture
def ours(client):
    return [command.to_dict(client.tree) for command in client.tree.get_commands()]


def as_discord_lists(node):
    """Without what is false or empty, in another order, and with keys of its own."""
    kept = {key: value for key, value in node.items() if value}
    kept |= {key: node[key][::-1] for key in ("contexts", "integration_types") if key in node}
    options = {"options": list(map(as_discord_lists, node["options"]))} if node.get("options") else {}
    return {"id": "1", "version": "2", "name_localizations": None, "default_permission": True} | kept | options


def test_what_discord_adds_or_leaves_out_is_no_difference(ours):
    assert differences(ours, [as_discord_lists(each) for each in reversed(ours)]) == []


@pytest.mark.parametrize(
    ("of_command", "of_option"),
    [
        ({"contexts": [0]}, {}),
        ({"contexts": None}, {}),
        ({"integration_types": [0, 1]}, {}),
        ({"default_member_permissions": "0"}, {}),
        ({"nsfw": True}, {}),
        ({"name_localizations": {"fr": "attaque"}}, {}),
        ({}, {"max_length": 10}),
        ({}, {"min_value": 0}),
        ({}, {"autocomplete": False}),
        ({}, {"choices": [{"name": "one", "value": "1"}]}),
    ],
)
def test_any_setting_that_differs_calls_for_a_sync(ours, of_command, of_option):
    theirs = copy.deepcopy(ours)
    [attack] = [each for each in theirs if each["name"] == "attack"]
    attack |= of_command
    attack["options"][0] |= of_option
    assert differences(ours, theirs) == ["attack"]


def test_a_missing_or_leftover_command_calls_for_a_sync(ours):
    assert differences(ours, [*ours[1:], {"name": "zap", "type": 1}]) == [ours[0]["name"], "zap"]


def test_nothing_is_kept_of_a_server_but_its_id(client):
    parsers, things = client._connection.parsers, furniture(1 << 22)
    server = {"id": str(1 << 22), "name": "Server", "unavailable": False} | things
    client.dispatch = client._connection.dispatch = lambda *event: None
    parsers["GUILD_CREATE"](server)
    parsers["GUILD_UPDATE"](server)
    parsers["CHANNEL_CREATE"](things["channels"][0] | {"guild_id": server["id"]})
    parsers["GUILD_ROLE_CREATE"]({"guild_id": server["id"], "role": things["roles"][0]})
    [guild] = client.guilds
    assert (guild.id, guild.name, [*guild.channels, *guild.roles, *guild.emojis]) == (1 << 22, "", [])


async def test_a_new_session_forgets_only_its_own_shards_missing_servers(client):
    def ready(shard, *servers):
        user = {"id": "1", "username": "bot", "discriminator": "0", "avatar": None}
        listed = [{"id": str(each << 22), "unavailable": True} for each in servers]
        client._connection.parsers["READY"]({"user": user, "shard": [shard, 2], "guilds": listed})

    client._connection.dispatch, client._connection.shard_ids = lambda *event: None, [0, 1]
    ready(0, 2, 4)
    ready(1, 1, 3)
    ready(0, 2)
    assert sorted(each.id >> 22 for each in client.guilds) == [1, 2, 3]
