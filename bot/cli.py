"""The `toughness` program. Each subcommand imports only what it needs, so `play` never loads discord.py."""

import argparse
import asyncio
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import AsyncExitStack
from importlib.metadata import version
from pathlib import Path

from bot.config import Config, ConfigError, load_config
from bot.storage import sqlite_file, upkeep
from bot.storage.database import StorageError
from bot.storage.location import is_postgres, open_database, sqlite_path

_NO_TOKEN = "No DISCORD_TOKEN is set: put your bot's token in the environment or in .env, as the README describes."


def _channel_id(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) < 2**63):
        raise argparse.ArgumentTypeError("a channel's id is a whole number, as Discord's Copy Channel ID gives it")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "toughness",
        description="Dice and damage for games with no hit points.",
        epilog="With no command: serve if a token is set, else play.",
    )
    parser.add_argument("--version", action="version", version=f"toughness {version('toughness')}")
    parser.set_defaults(db=None, channel=0, seed=None, json=False)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    database = argparse.ArgumentParser(add_help=False)
    database.add_argument("--db", metavar="PATH_OR_URL", help="the database (default: DATABASE_URL)")

    commands.add_parser("serve", help="run the Discord bot")
    commands.add_parser("doctor", help="check the token, the application, the database and the workers")
    commands.add_parser("health", help="ask the running bot how it is, and exit with 1 if it is unwell")
    play = commands.add_parser("play", parents=[database], help="play in the terminal, as the GM")
    play.add_argument("--channel", type=_channel_id, default=0, metavar="ID", help="open a Discord channel's campaign")
    play.add_argument("--seed", type=int, metavar="N", help="roll the same dice every time")
    play.add_argument("--json", action="store_true", help="answer each line with one line of JSON")
    backup = commands.add_parser("backup", parents=[database], help="copy an SQLite database, even while it is in use")
    backup.add_argument("file", type=Path, help="the new file to write")
    restore = commands.add_parser("restore", parents=[database], help="replace an SQLite database with a backup")
    restore.add_argument("file", type=Path, help="the backup to read")
    copy = commands.add_parser("copy", help="copy everything into an empty database, such as SQLite to PostgreSQL")
    copy.add_argument("source", metavar="FROM")
    copy.add_argument("target", metavar="TO")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        return _run(arguments, load_config())
    except (ConfigError, StorageError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # whoever was reading our output has stopped
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _run(arguments: argparse.Namespace, config: Config) -> int:
    command, location = arguments.command, arguments.db or config.database_url
    if command == "serve" or (command is None and config.discord_token):
        if not config.discord_token:
            raise ConfigError(_NO_TOKEN)
        _build_grammars()
        from bot.service.serving import run_loop, serve

        return run_loop(serve(config))
    if command == "doctor":
        from bot.service.doctor import doctor

        return asyncio.run(doctor(config))
    if command == "health":
        return _health(config)
    if command == "backup":
        sqlite_file.backup(_file_of(location), arguments.file)
        print(f"Backed up to {arguments.file}.")
    elif command == "restore":
        kept = sqlite_file.restore(arguments.file, _file_of(location))
        print(f"Restored {arguments.file}." + (f" What it replaced is kept in {kept}." if kept else ""))
    elif command == "copy":
        rows = asyncio.run(_copy(arguments.source, arguments.target))
        print("Copied campaigns: {campaigns:,}; characters: {characters:,}; log entries: {entries:,}.".format(**rows))
    else:
        if command is None:
            print(f"{_NO_TOKEN} Meanwhile, here is the same game in the terminal.", file=sys.stderr)
        from bot.terminal.playing import play

        asyncio.run(play(location, arguments.channel, arguments.seed, arguments.json, config.policy))
    return 0


def _build_grammars() -> None:
    """First, because that leaves megabytes of gaps in the heap, which the imports after it then fill."""
    from grammar.parser import warm_up

    gc.freeze()  # what is loaded by now stays, and walking it again and again took a fifth of the start
    gc.set_threshold(100_000)
    warm_up()
    gc.collect()
    gc.freeze()


def _health(config: Config) -> int:
    from bot.service.probe import probe

    if not config.health_port:
        print("HEALTH_PORT is 0, so there is nothing to ask.")
        return 0
    failing = probe(config)
    if failing is None:
        print(f"No bot answers on {config.health_host}:{config.health_port}.", file=sys.stderr)
    elif failing:
        print(f"Failing: {', '.join(failing)}.", file=sys.stderr)
    else:
        print("Healthy.")
    return 0 if failing == [] else 1


def _file_of(location: str) -> Path:
    if is_postgres(location):
        raise StorageError("backup and restore are for SQLite: use pg_dump and pg_restore for PostgreSQL.")
    return sqlite_path(location)


async def _copy(source: str, target: str) -> dict[str, int]:
    if not is_postgres(source) and not sqlite_path(source).is_file():
        raise StorageError(f"There is no database at {sqlite_path(source)}.")
    async with AsyncExitStack() as stack:
        databases = []
        for location in (source, target):
            databases.append(await open_database(location))
            stack.push_async_callback(databases[-1].close)
        return await upkeep.copy(*databases)
