"""Keeps discord.py from remembering anything of a server but its id.

The bot needs the guilds intent only to hear of joining and leaving. With it come every channel, thread and role, at
about 50 KiB a server, and the library has no switch for them. An interaction brings its own channel and permissions.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import discord

_KEPT = ("id", "unavailable")
_IGNORED = ("CHANNEL_", "THREAD_", "GUILD_ROLE_", "STAGE_INSTANCE_", "GUILD_UPDATE")


def keep_only_ids(client: discord.Client) -> None:
    parsers = client._connection.parsers
    parsers["GUILD_CREATE"] = partial(_parse_bare, parsers["GUILD_CREATE"])
    parsers.update({event: _ignore for event in parsers if event.startswith(_IGNORED)})


def _parse_bare(parse: Callable[[Any], None], server: dict[str, Any]) -> None:
    parse({key: server[key] for key in _KEPT if key in server})


def _ignore(event: Any) -> None:
    pass
