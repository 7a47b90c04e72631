"""Whether Discord's list of slash commands is the one that this version offers."""

from typing import Any

import discord
from discord import app_commands

# All that a command or an option can be given. Discord adds keys of its own, such as ids, which are no difference.
_SETTABLE = (
    "name",
    "name_localizations",
    "description",
    "description_localizations",
    "type",
    "contexts",
    "integration_types",
    "default_member_permissions",
    "nsfw",
    "required",
    "autocomplete",
    "choices",
    "channel_types",
    "file_types",
    "min_value",
    "max_value",
    "min_length",
    "max_length",
    "options",
)
_UNORDERED = ("contexts", "integration_types", "channel_types")


async def differing_commands(
    client: discord.Client, tree: app_commands.CommandTree[Any], application: int
) -> list[str]:
    """Compared with Discord's own list, which stays right when the database is new, restored or shared."""
    ours = [command.to_dict(tree) for command in tree.get_commands()]
    return differences(ours, await client.http.get_global_commands(application))


def differences(ours: list[Any], theirs: list[Any]) -> list[str]:
    """The names of the commands that are missing, left over or changed."""
    mine, listed = ({(each["name"], each["type"]): _outline(each) for each in side} for side in (ours, theirs))
    return sorted({key[0] for key in mine | listed if mine.get(key) != listed.get(key)})


def _outline(node: dict[str, Any]) -> dict[str, Any]:
    """Discord leaves out what is false or empty. A zero is neither: as a permission it means administrators only."""
    given = {
        key: node[key] for key in _SETTABLE if node.get(key) is not False and node.get(key) not in (None, "", [], {})
    }
    return {key: _plain(key, value) for key, value in given.items()}


def _plain(key: str, value: Any) -> Any:
    if key == "options":
        return [_outline(option) for option in value]
    if key == "choices":
        return [(choice["name"], choice["value"]) for choice in value]
    return sorted(value) if key in _UNORDERED else str(value) if key == "default_member_permissions" else value
