"""`toughness doctor`: all that a first start needs, checked without changing anything, and with a remedy for each."""

import logging
import re
import socket
import ssl
from ipaddress import ip_address
from pathlib import Path
from typing import cast
from urllib.parse import urlsplit

from bot.cogs.client import ToughnessBot
from bot.commands import CATALOG
from bot.config import Config
from bot.game import jobs
from bot.game.engine import Game
from bot.service.discord_checks import INSTALL_CERTIFICATES, check_discord
from bot.service.findings import Finding
from bot.service.probe import probe
from bot.storage.database import Database, StorageError
from bot.storage.idleness import WARNING_DAYS
from bot.storage.location import examine_database, is_postgres, sqlite_path
from bot.storage.migrations import migrations
from bot.storage.postgres_address import security_warning
from bot.storage.store import Store
from bot.workers.job import Job, WorkerError
from bot.workers.pool import Workers
from grammar.refusal import Refusal

_UNUSED_DATABASE = cast(Database, None)  # the bot is built only for its list of commands
_NOT_PUBLIC = re.compile(r"[^.]*|(.*\.)?(localhost|local|internal|lan|test|invalid|example(\.(com|org|net))?)")


async def doctor(config: Config) -> int:
    """Prints each finding as it is made. Returns the exit status."""
    logging.disable()  # the libraries' own warnings would only repeat the findings, or bury them
    findings = []

    def say(finding: Finding) -> None:
        findings.append(finding)
        print(finding, flush=True)

    say(_certificates())
    async with ToughnessBot(Game(CATALOG, Store(_UNUSED_DATABASE)), config) as bot:
        async for finding in check_discord(bot, config):
            say(finding)
    say(await _database(config.database_url))
    say(await _workers())
    say(_health_port(config))
    say(_link("Privacy", "PRIVACY_URL", config.privacy_url, "your privacy policy"))
    say(_link("Support", "SUPPORT_URL", config.support_url, "a page where users can report a problem"))
    say(_idle_purge(config.purge_idle_days))
    if failures := sum(finding.level == "FAIL" for finding in findings):
        print(f"\n{failures} to mend. Run toughness doctor again afterwards.")
        return 1
    print("\nNothing stops the bot. Once it runs, go through the five-minute checklist in docs/hosting.md.")
    return 0


def _certificates() -> Finding:
    folder = ssl.get_default_verify_paths().capath  # these are read only when needed, so the context omits them
    if ssl.create_default_context().get_ca_certs() or (folder and any(Path(folder).iterdir())):
        return Finding("ok", "Certificates", "Python has root certificates")
    return Finding("FAIL", "Certificates", "Python finds no root certificates", INSTALL_CERTIFICATES)


async def _database(location: str) -> Finding:
    try:
        version = await examine_database(location)
    except StorageError as error:
        remedy = (
            "check the host, user and password in DATABASE_URL, and that the user owns the database"
            if is_postgres(location)
            else "check DATABASE_URL, the folder's permissions and its free space. For damage, use toughness restore"
        )
        return Finding("FAIL", "Database", str(error).removesuffix("."), remedy)
    name = "PostgreSQL" if is_postgres(location) else sqlite_path(location).absolute()
    if is_postgres(location) and (warning := security_warning(location)):
        return Finding("note", "Database", *warning.removesuffix(".").split(": ", 1))
    if 0 < version < len(migrations()):
        remedy = "stop every older process first. The next start makes a backup, and upgrades it"
        return Finding("note", "Database", f"{name} is in format {version}, from an older version", remedy)
    return Finding("ok", "Database", f"{name} is ready" if version else f"{name} will be set up by the first start")


async def _workers() -> Finding:
    workers = Workers(deadline=30)
    try:
        await workers.quick.run(Job(jobs.load_libraries, (), "A test job"), user=0)
    except WorkerError as error:
        remedy = "install Toughness again, with pip install --force-reinstall --constraint constraints.txt ."
        return Finding("FAIL", "Workers", f"one failed with {str(error).splitlines()[-1]}", remedy)
    except (Refusal, OSError) as error:
        remedy = "let the bot start processes, and give it 1 GiB of memory and, on Linux, a writable /dev/shm"
        return Finding("FAIL", "Workers", f"none could run ({error}), so odds, imports and pictures would fail", remedy)
    finally:
        await workers.close()
    return Finding("ok", "Workers", "one started, and loaded what odds, pictures and imports need")


def _link(subject: str, setting: str, url: str | None, page: str) -> Finding:
    """Only its form is judged. Nothing is fetched or looked up, so a wrong address is never contacted."""
    remedy = f"set {setting} to the public https:// address of {page}"
    if not url:
        return Finding("note", subject, "/help has no link, which Discord asks of a bot that others use", remedy)
    if not _is_public(urlsplit(url).hostname or ""):
        return Finding("note", subject, f"/help shows {url}, which your users cannot reach", remedy)
    if url.startswith("http:"):
        return Finding("note", subject, f"/help shows {url}, which is not encrypted", remedy)
    return Finding("ok", subject, f"/help shows {url} (not fetched, so open it once yourself)")


def _is_public(host: str) -> bool:
    try:
        return ip_address(host).is_global
    except ValueError:
        return not _NOT_PUBLIC.fullmatch(host.removesuffix("."))


def _idle_purge(days: int) -> Finding:
    fact = f"deleted after {days:,} days, with {WARNING_DAYS} days' warning" if days else "kept"
    return Finding("ok", "Idle campaigns", f"they are {fact}")


def _health_port(config: Config) -> Finding:
    address = f"{config.health_host}:{config.health_port}"
    if not config.health_port:
        return Finding("ok", "Health", "/healthz and /metrics are off")
    if (unwell := probe(config)) == []:
        return Finding("ok", "Health", f"a healthy bot is running on {address}")
    if unwell:
        return Finding("note", "Health", f"the bot on {address} is failing: {', '.join(unwell)}", "read its log")
    try:
        family, *_, endpoint = socket.getaddrinfo(config.health_host, config.health_port, type=socket.SOCK_STREAM)[0]
        socket.create_server(endpoint, family=family).close()
    except OSError:
        fact, remedy = f"cannot listen on {address}", "set HEALTH_PORT to a free port, or to 0 for none"
        return Finding("FAIL" if config.asks_for_health else "note", "Health", fact, remedy)
    return Finding("ok", "Health", f"{address} is free for /healthz")
