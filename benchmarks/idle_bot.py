"""The peer for the service benchmarks: a discord.py bot that answers /attack with one word and does no work."""

import discord

client = discord.AutoShardedClient(intents=discord.Intents(guilds=True))
tree = discord.app_commands.CommandTree(client)


@tree.command()
async def attack(interaction: discord.Interaction, text: str):
    await interaction.response.send_message("ok")


if __name__ == "__main__":
    client.run("not-a-real-token", log_handler=None)
