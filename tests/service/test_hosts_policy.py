"""The privacy settings, from the environment to Discord, through the installed `toughness serve`."""

from bot.storage.records import Place
from tests.support.process import ForkedBot
from tests.support.standin import CHANNEL, GUILD
from tests.support.table import Table


async def test_serve_shows_the_links_and_warns_an_idle_channel(discord, database_url, workers):
    async with Table(database_url, workers) as table:
        table.now = 1_000_000_000
        await table.play("character add Brak toughness 4", place=Place(CHANNEL, GUILD))
    settings = {"database_url": database_url, "support_url": "https://tables.games/help", "purge_idle_days": 45}
    async with ForkedBot(discord, **settings) as bot:
        await bot.start()
        await bot.logged("warned idle campaigns")
        privacy, status = await discord.slash("help", "privacy"), await discord.slash("status")
    assert ("<https://tables.games/help>" in privacy.text, "45 days" in privacy.text) == (True, True)
    assert ("Brak" in status.text, discord.rejected, len(discord.posted)) == (True, [], 1)
