"""`toughness doctor` and `toughness health`. Discord is always the loopback stand-in."""

import asyncio
import json
import socket
import ssl
import subprocess
from pathlib import Path

import pytest
from discord.http import Route

from bot.cogs.client import ToughnessBot
from bot.config import Config
from bot.service import doctor
from bot.service.discord_checks import check_discord
from bot.service.probe import probe
from bot.workers.worker import Worker
from tests.support import released
from tests.support.process import PROGRAM, TOKEN, BotProcess, ForkedBot, free_port
from tests.support.standin import StandIn


class Portal(StandIn):
    """With an application whose settings a test can change."""

    def __init__(self):
        super().__init__()
        self.settings = {"approximate_guild_count": 1}

    async def _look_up(self, request):
        response = await super()._look_up(request)
        if request.match_info["path"] == "oauth2/applications/@me":
            response.body = json.dumps(json.loads(response.body) | self.settings).encode()
        return response


@pytest.fixture
async def discord(monkeypatch):
    async with Portal() as server:
        monkeypatch.setattr(Route, "BASE", f"http://127.0.0.1:{server.port}/api")
        yield server


@pytest.fixture
def ask_discord(discord, table):
    async def findings(**settings):
        config = Config(**{"discord_token": TOKEN, "shard_count": None, "shard_ids": None} | settings)
        async with ToughnessBot(table.game, config) as bot:
            return "\n".join([str(finding) async for finding in check_discord(bot, config)])

    return findings


async def run(discord, command, start=ForkedBot, **settings):
    async with start(discord, (PROGRAM, command), **settings) as program:
        await program.launch()
        return await program.ended(), program.log


async def test_before_and_after_a_first_start(discord, sqlite_url):
    settings = {"database_url": sqlite_url, "health_port": free_port()}
    links = {"privacy_url": "https://tables.games/privacy", "support_url": "https://tables.games/help"}
    discord.settings = {}
    status, before = await run(discord, "doctor", **settings)
    assert (status, discord.syncs, discord.identifies, Path(sqlite_url).exists()) == (0, 0, 0, False), before
    for words in ("authorize?client_id=500", "note Commands", "by the first start", "ok   Workers", "is free"):
        assert words in before
    assert ("set PRIVACY_URL" in before, "set SUPPORT_URL" in before) == (True, True)
    assert (await run(discord, "health", **settings))[0] == 1

    discord.settings = {"approximate_guild_count": 1, "privacy_policy_url": links["privacy_url"]}
    settings |= links
    async with ForkedBot(discord, **settings) as bot:
        await bot.start()
        (status, after), health = await asyncio.gather(
            *(run(discord, each, **settings) for each in ("doctor", "health"))
        )
    assert (status, health) == (0, (0, "Healthy.\n"))
    assert [line[:2] for line in after.partition("\n\n")[0].splitlines()] == ["ok"] * 12, after
    assert TOKEN not in before + after


async def test_one_fault_hides_no_other(discord):
    discord.token_valid = False
    url = f"postgresql://me:hunter2@127.0.0.1:{free_port()}/game"
    status, said = await run(discord, "doctor", BotProcess, database_url=url, discord_token="the-client-secret")
    assert (status, said.count("FAIL"), said.count("To mend:")) == (1, 2, 4), said  # two links are unset
    assert "looks like the client secret" in said
    assert not any(secret in said for secret in ("hunter2", "the-client-secret"))


@pytest.mark.parametrize(
    ("application", "settings", "fault", "remedy"),
    [
        ({"interactions_endpoint_url": "https://bot.example"}, {}, "Application", "clear Interactions Endpoint URL"),
        ({"bot_require_code_grant": True}, {}, "Application", "turn off Requires OAuth2 Code Grant"),
        ({"integration_types_config": {"1": {}}}, {}, "Application", "turn on Guild Install"),
        ({"approximate_guild_count": 5_001}, {"shard_count": 2}, "Gateway", "set SHARD_COUNT to 3"),
        ({}, {"discord_token": None}, "Token", "Bot page"),
        ({}, {"discord_token": "tökén"}, "Token", "Bot page"),
    ],
)
async def test_each_fault_comes_with_its_remedy(discord, ask_discord, application, settings, fault, remedy):
    discord.settings |= application
    said = await ask_discord(**settings)
    assert (said.count("FAIL"), f"FAIL {fault}" in said, remedy in said) == (1, True, True), said


async def test_spent_identifies_and_a_changed_command_are_noted(discord, ask_discord):
    discord.identifies_left, discord.commands = 20, [{"name": "zap", "type": 1}]
    said = await ask_discord()
    assert ("wait 3600 seconds" in said, "note Commands" in said, "FAIL" in said) == (True, True, False)


async def test_a_privacy_policy_that_the_portal_lacks_is_noted(ask_discord):
    assert "paste PRIVACY_URL" in await ask_discord(privacy_url="https://tables.games/privacy")


@pytest.mark.parametrize(
    ("url", "level", "words"),
    [
        ("https://tables.games/p?x=1#y", "ok", "not fetched"),
        ("https://myexample.com", "ok", "not fetched"),
        ("http://tables.games/p", "note", "not encrypted"),
        *(
            (f"https://{host}/p", "note", "cannot reach")
            for host in ("localhost:80", "127.0.0.1", "[::1]", "nas", "nas.local.", "www.example.org")
        ),
    ],
)
def test_a_link_is_judged_with_no_network(monkeypatch, url, level, words):
    for name in ("socket", "getaddrinfo"):
        monkeypatch.delattr(socket, name)
    finding = doctor._link("Privacy", "PRIVACY_URL", url, "your policy")
    assert (finding.level, words in finding.fact) == (level, True)


async def test_a_closed_port_and_an_untrusted_certificate_are_told_apart(ask_discord, monkeypatch, tmp_path):
    port, pem = free_port(), tmp_path / "own.pem"
    monkeypatch.setattr(Route, "BASE", f"https://127.0.0.1:{port}/api")
    assert (await ask_discord()).startswith("FAIL Network")
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=stand-in"
    subprocess.run([*request.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(pem)
    async with await asyncio.start_server(lambda reader, writer: writer.close(), "127.0.0.1", port, ssl=context):
        said = await ask_discord()
    assert (said.startswith("FAIL Certificates"), "SSL_CERT_FILE" in said) == (True, True), said


def test_a_python_with_no_root_certificates(monkeypatch, tmp_path):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    assert doctor._certificates().level == "FAIL"


async def test_an_older_database_is_noted_and_left_as_it_is(database_url):
    assert "first start" in (await doctor._database(database_url)).fact
    await released.write_database(database_url)
    for _ in range(2):
        assert "is in format 1" in (await doctor._database(database_url)).fact


async def test_a_file_that_is_no_database_or_cannot_be_made(tmp_path):
    (tmp_path / "file").write_bytes(b"not a database" * 99)
    for path in (tmp_path / "file", tmp_path / "file" / "game.db", tmp_path):
        assert (await doctor._database(str(path))).level == "FAIL"


async def test_workers_that_cannot_start(monkeypatch):
    def no_shared_memory(*arguments):
        raise OSError(38, "Function not implemented")

    monkeypatch.setattr(Worker, "__init__", no_shared_memory)
    assert "/dev/shm" in (await doctor._workers()).remedy


def test_a_health_port_that_something_else_holds():
    with socket.socket() as other:
        other.bind(("127.0.0.1", 0))
        config = Config(health_host="127.0.0.1", health_port=other.getsockname()[1])
        assert (probe(config), doctor._health_port(config).level) == (None, "FAIL")


async def test_the_images_health_check_passes_with_the_health_port_off(discord):
    assert 'CMD ["toughness", "health"]' in (Path(__file__).parents[2] / "deploy" / "Dockerfile").read_text()
    assert (await run(discord, "health", health_port=0))[0] == 0


async def test_serve_says_that_an_endpoint_url_starves_it(discord):
    discord.settings["interactions_endpoint_url"] = "https://bot.example"
    async with ForkedBot(discord) as bot:
        await bot.launch()
        await bot.logged("no command will reach the bot until you clear Interactions Endpoint URL")
