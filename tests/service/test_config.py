import logging
import sys
from pathlib import Path

import pytest

from bot.cogs.interactions import RateLimit
from bot.config import Config, ConfigError, load_config
from bot.service import backoff
from bot.service.logs import Formatter

PLAIN = "DISCORD_TOKEN=abc.def\nDATABASE_URL=spél.db\nSHARD_COUNT=8\nSHARD_IDS=0,2-3\n"


@pytest.fixture(autouse=True)
def no_settings_of_the_developers(monkeypatch):
    for name in Config.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)


def loaded(tmp_path, content):
    (tmp_path / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_config(tmp_path / ".env")


@pytest.mark.parametrize(
    "content",
    [
        *(PLAIN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.lower(),
        PLAIN.replace("=", ' = "').replace("\n", '"  # note\nexport ') + "OTHER_PROGRAM=1",
    ],
)
def test_env_files_as_editors_save_them(tmp_path, content):
    config = loaded(tmp_path, content)
    assert (config.discord_token.get_secret_value(), config.database_url, config.shard_ids) == (
        "abc.def",
        "spél.db",
        [0, 2, 3],
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("\n\nDATABASE_URL: game.db", "Line 3"),
        ("DATABASE_ULR=game.db", "DATABASE_URL"),
        ("DISCORD_TOKEN=“abc”", "plain quotes"),
        ('DATABASE_URL="C:\\new\\game.db"', "control character"),
        ('WORKERS=1\rDISCORD_TOKEN="abc', "Line 2"),
        ("DATABASE_URL", "Line 1"),
        (b"DISCORD_TOKEN=abc\x81", "save it as UTF-8"),
        (b"DATABASE_URL=abc.db\n\0\0", "Line 1"),
        ("RATE_LIMIT=abc", "RATE_LIMIT"),
        ("PRIVACY_URL=tables.games/abc", "PRIVACY_URL.*https://"),
        ("SUPPORT_URL=https://tables.games/a> @everyone", "SUPPORT_URL.*one address"),
        ("SUPPORT_URL=https://me:abc@tables.games", "password"),
        ("SUPPORT_URL=https://tables.games:abc", "port"),
        ("SUPPORT_URL=https:///abc", "host"),
        ("PURGE_IDLE_DAYS=7", "PURGE_IDLE_DAYS.*30"),
        ("PURGE_IDLE_DAYS=-90", "PURGE_IDLE_DAYS.*30"),
        ("SHARD_COUNT=2\nSHARD_IDS=2", "below"),
    ],
)
def test_a_line_that_cannot_be_trusted_stops_the_start(tmp_path, content, words):
    with pytest.raises(ConfigError, match=words) as caught:
        loaded(tmp_path, content)
    assert "abc" not in str(caught.value)


@pytest.mark.parametrize(("given", "used"), [("other.db ", "other.db"), ("", "spél.db"), (" ", "spél.db")])
def test_the_environment_wins_unless_it_is_blank(tmp_path, monkeypatch, given, used):
    monkeypatch.setenv("DATABASE_URL", given)
    assert loaded(tmp_path, PLAIN).database_url == used


@pytest.mark.parametrize("content", ["", "DISCORD_TOKEN=\nWORKERS=' '\nSHARD_IDS=\nHEALTH_PORT="])
def test_a_blank_value_is_unset(tmp_path, content):
    config = loaded(tmp_path, content)
    assert (config, config.model_fields_set) == (Config(), set())


def test_a_single_shard_is_a_list(tmp_path):
    assert loaded(tmp_path, "SHARD_COUNT=4\nSHARD_IDS=3").shard_ids == [3]


def test_the_example_file_and_the_manual_name_every_setting():
    root = Path(__file__).parents[2]
    assert load_config(root / ".env.example") == Config()
    for page in (".env.example", "docs/hosting.md"):
        assert all(name.upper() in (root / page).read_text("utf-8") for name in Config.model_fields)


@pytest.mark.parametrize("as_json", [True, False])
def test_secrets_are_taken_out_of_every_part_of_a_log_record(as_json):
    try:
        raise ValueError("token-value")
    except ValueError:
        record = logging.makeLogRecord(
            {
                "msg": "%s at /webhooks/1/aW50ZXJ",
                "args": ("token-value",),
                "exc_info": sys.exc_info(),
                "url": "token-value",
            }
        )
    line = Formatter(["token-value"], as_json=as_json).format(record)
    assert "ValueError" in line
    assert "token-value" not in line
    assert "aW50ZXJ" not in line


def test_the_rate_limit_refills():
    now = [0]
    limit = RateLimit(6, lambda: now[0])
    for seconds, allowed in ((0, 6), (20, 2), (65, 4), (500, 6)):
        now[0] = seconds
        assert sum(limit.allows(1) for _ in range(9)) == allowed


@pytest.mark.parametrize("shards", [1, 16])
def test_a_crash_loop_cannot_spend_a_days_identifies(shards):
    now, remaining = 0.0, 1000
    while (now := now + 1 + backoff.for_budget(1000, remaining, 86_400 - now, shards)) < 86_400:
        remaining -= shards
    assert remaining > 0


def test_the_systemd_unit_has_a_home_that_it_may_read():
    """asyncpg looks in ~/.postgresql, and fails where ProtectHome forbids that."""
    unit = (Path(__file__).parents[2] / "deploy/toughness.service").read_text().splitlines()
    [state] = [line.partition("=")[2] for line in unit if line.startswith("StateDirectory=")]
    assert f"Environment=HOME=/var/lib/{state}" in unit
