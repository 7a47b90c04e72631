"""Asks a running bot how it is, for `toughness health`. It loads no large library, since Docker runs it often."""

import json
from contextlib import closing
from http.client import HTTPConnection, HTTPException

from bot.config import Config

_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def probe(config: Config) -> list[str] | None:
    """The checks of `/healthz` that fail, or None if no bot answers there."""
    host = _LOOPBACK.get(config.health_host, config.health_host)
    try:
        with closing(HTTPConnection(host, config.health_port, timeout=5)) as connection:
            connection.request("GET", "/healthz")
            checks = json.load(connection.getresponse())
    except (OSError, HTTPException, ValueError):
        return None
    is_ours = isinstance(checks, dict) and "gateway" in checks
    return [name for name, passed in checks.items() if not passed] if is_ours else None
