"""A PostgreSQL URL as hosted services give it, made fit for asyncpg."""

import ssl
from typing import Any
from urllib.parse import parse_qsl, unquote

CONNECT_SECONDS = 5.0
# asyncpg sends the server any option that it does not know, and the server refuses these, which are for clients.
_FOR_OTHER_CLIENTS = {
    "channel_binding",
    "connect_timeout",
    "connection_limit",
    "fallback_application_name",
    "gssencmode",
    "keepalives",
    "keepalives_count",
    "keepalives_idle",
    "keepalives_interval",
    "load_balance_hosts",
    "pgbouncer",
    "pool_timeout",
    "sslcompression",
    "sslsni",
    "supa",
    "tcp_user_timeout",
}


def _options(url: str) -> dict[str, str]:
    return dict(parse_qsl(url.partition("?")[2]))


def connection_arguments(url: str) -> dict[str, Any]:
    """Raises ValueError if an option is not valid."""
    (address, _, query), options = url.partition("?"), _options(url)
    seconds = int(options.get("connect_timeout", 0))
    # PgBouncer moves a client between sessions, so a statement prepared in one would be missing from the next.
    arguments: dict[str, Any] = {"statement_cache_size": 0, "timeout": seconds if seconds > 0 else CONNECT_SECONDS}
    dropped = _FOR_OTHER_CLIENTS
    if options.get("sslrootcert") == "system":
        arguments["ssl"], dropped = ssl.create_default_context(), dropped | {"sslrootcert"}
    kept = [each for each in query.split("&") if each and unquote(each.partition("=")[0]) not in dropped]
    return arguments | {"dsn": f"{address}?{'&'.join(kept)}"}


def security_warning(url: str) -> str | None:
    """Channel binding proves who the server is. asyncpg has none, but a checked certificate proves the same."""
    options = _options(url)
    is_verified = options.get("sslmode") == "verify-full" or options.get("sslrootcert") == "system"
    if options.get("channel_binding") == "require" and not is_verified:
        return (
            "DATABASE_URL asks for channel binding, which the driver lacks, so the server's identity is not checked: "
            "use sslmode=verify-full&sslrootcert=system in it."
        )
    return None
