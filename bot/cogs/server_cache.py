"""Keeps discord.py from remembering anything of a server but its id.

The bot needs the guilds intent only to hear of joining and leaving. With it come every channel, thread and role, at
about 50 KiB a server, and the library has no switch for them. An interaction brings its own channel and permissions.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import discord

Parser = Callable[[Any], None]
_KEPT = ("id", "unavailable")
_IGNORED = ("CHANNEL_", "THREAD_", "GUILD_ROLE_", "STAGE_INSTANCE_", "GUILD_UPDATE")


def keep_only_ids(client: discord.Client) -> None:
    parsers = client._connection.parsers
    parsers["GUILD_CREATE"] = partial(_parse_bare, parsers["GUILD_CREATE"])
    parsers["READY"] = partial(_parse_ready, client, parsers["READY"], parsers["GUILD_DELETE"])
    parsers.update({event: _ignore for event in parsers if event.startswith(_IGNORED)})


def _parse_bare(parse: Parser, server: dict[str, Any]) -> None:
    parse({key: server[key] for key in _KEPT if key in server})


def _parse_ready(client: discord.Client, parse: Parser, remove: Parser, ready: dict[str, Any]) -> None:
    """No event tells of a removal between two sessions, and discord.py would list that server for ever."""
    listed, (shard, shards) = {int(server["id"]) for server in ready["guilds"]}, ready["shard"]
    for guild in client.guilds:
        if (guild.id >> 22) % shards == shard and guild.id not in listed:
            remove({"id": guild.id})
    parse(ready)


def _ignore(event: Any) -> None:
    pass
