"""What the bot says of its host, its data and its sources, and the warnings that it posts."""

import re
import tomllib
from pathlib import Path
from types import SimpleNamespace

import discord
import pytest

from bot.commands import about, catalog_for
from bot.config import Policy
from bot.rulesets import SYSTEMS
from tests.support.table import GM

ROOT = Path(__file__).parents[2]
DAY = 86_400
HOSTED = Policy("https://tables.games/our_privacy_page", "https://tables.games/help?a=1", 200)


@pytest.mark.parametrize("topic", [None, "commands", "privacy"])
async def test_the_hosts_links_can_be_clicked(server, topic):
    assert "http" not in server.text(await server.say(server.gm, "help", topic))
    server.game.catalog = catalog_for(HOSTED)
    said = server.text(await server.say(server.gm, "help", topic))
    assert (f"<{HOSTED.privacy_url}>" in said, f"<{HOSTED.support_url}>" in said) == (True, True)


async def test_privacy_says_whether_idle_campaigns_go(table):
    assert "No campaign is deleted for lying idle" in (await table.play("help privacy")).text
    table.game.catalog = catalog_for(HOSTED)
    assert "for 200 days" in (await table.play("help privacy")).text


async def test_credits_show_the_whole_notice_and_the_owners_licences(table, tmp_path, monkeypatch):
    notice = (ROOT / "NOTICE").read_text("utf-8")
    assert " ".join(notice.split()) in " ".join((await table.play("help credits", GM)).text.split())
    for name in ("NOTICE", "LICENSE", "ogl-1.0a.txt", "README.md"):
        (tmp_path / name).write_text(f"text of {name}")
    monkeypatch.setattr(about, "_legal_folder", lambda: tmp_path)
    reply = await table.play("help credits", GM)
    assert "comes with LICENSE and ogl-1.0a.txt" in reply.text
    assert re.findall(b"text of (.*)", reply.file.content) == [b"LICENSE", b"ogl-1.0a.txt"]


def test_the_notice_names_every_file_of_rules_and_none_that_is_gone():
    named = {
        each.rstrip(".") for each in re.findall(r"\b(?:bot|grammar)/[\w./]+", (ROOT / "NOTICE").read_text("utf-8"))
    }
    data = {
        each.relative_to(ROOT).as_posix()
        for kind in ("rulesets/*.toml", "bestiary/*.csv")
        for each in (ROOT / "bot").glob(kind)
    }
    assert (data - named, [each for each in named if not (ROOT / each).exists()]) == (set(), [])


def test_the_image_is_given_every_licence_that_the_wheel_takes():
    patterns = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["license-files"]
    assert f"COPY {' '.join(patterns)} ./" in (ROOT / "deploy" / "Dockerfile").read_text("utf-8")
    assert {f"!{each}" for each in patterns} <= set((ROOT / ".dockerignore").read_text("utf-8").split())


@pytest.mark.parametrize("system", SYSTEMS)
async def test_no_system_is_sold_as_suiting_a_trademark(table, system):
    lines = (f"campaign system {system}", "campaign system", "help", "help rules", "campaign show")
    said = " ".join([(await table.play(line, GM)).text for line in lines])
    assert not re.search("D&D|Dungeons|Pathfinder|d20 System|as written|True20 tables|compatib", said)


async def sweep(server, after, days=60):
    """Returns what the bot has posted in the channel."""
    store, cog = server.game.store, server.bot.get_cog("Housekeeping")
    later = store.now() + after * DAY
    store._clock, cog._idle_days = lambda: later, days
    before = len(server.channel.history())
    await cog.sweep()
    return "".join(each.content for each in server.channel.history()[before:])


async def test_an_idle_channel_is_told_what_will_happen_and_how_to_undo_it(server):
    await server.say(server.gm, "character add", "Brak toughness 4")
    assert await sweep(server, 400, days=0) == ""
    assert "going to delete the campaign Main" in await sweep(server, 0)
    assert "`/campaign restore Main`" in await sweep(server, 14)
    for command in ("campaign restore", "campaign use"):
        await server.say(server.gm, command, "Main")
    assert "Brak" in server.text(await server.say(server.gm, "status"))


@pytest.mark.parametrize(("status", "next_news"), [(503, "going to delete"), (403, "Deleted")])
async def test_a_warning_is_tried_again_unless_the_channel_is_closed(server, monkeypatch, status, next_news):
    async def fail(*arguments, **options):
        raise discord.HTTPException(SimpleNamespace(status=status, reason=""), "")

    await server.say(server.gm, "character add", "Brak toughness 4")
    with monkeypatch.context() as patched:
        patched.setattr(discord.PartialMessageable, "send", fail)
        await sweep(server, 60)
    assert next_news in await sweep(server, 14)
