"""discord.py: slash commands, autocomplete, buttons and forms. The only place that knows its types."""
