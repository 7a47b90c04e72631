"""Options that pick a user or a channel, since an option that autocompletes has no @ or # picker.

What is picked becomes words of the command's line, so the game reads one language.
"""

from typing import NamedTuple

from discord import AppCommandOptionType, ChannelType, Interaction, app_commands
from discord.abc import Snowflake

from grammar.phrases import phrase_in
from grammar.spans import whole


class Picker(NamedTuple):
    option: str
    hint: str
    words: str  # with {} for the id
    is_enough: bool  # for the command to need no text


PICKERS = {
    "character add": Picker("owner", "Who plays it", "owner <@{}>", is_enough=False),
    "character edit": Picker("owner", "Who plays it from now on", "owner <@{}>", is_enough=False),
    "campaign gm": Picker("user", "Who to make a GM, or to remove", "<@{}>", is_enough=True),
    "campaign use": Picker("channel", "The channel whose campaign to share", "<#{}>", is_enough=True),
}


class _PlayableChannel(app_commands.Transformer):
    """As Discord sends it, with no need of a cache. Categories and forums are left out: nobody can type in one."""

    @property
    def type(self) -> AppCommandOptionType:
        return AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[ChannelType]:
        kinds = ("text", "news", "voice", "stage_voice", "public_thread", "private_thread", "news_thread")
        return [ChannelType[kind] for kind in kinds]

    async def transform(self, interaction: Interaction, value: Snowflake) -> Snowflake:
        return value


Channel = app_commands.Transform[Snowflake, _PlayableChannel]


def with_words(text: str, words: str) -> str:
    """They go before a note, which would swallow them."""
    if not words:
        return text
    end = phrase_in(whole(text)).at.end
    return f"{text[:end]} {words} {text[end:].strip()}".strip()
