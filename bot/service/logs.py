"""Logs, as JSON lines or as text, with the secrets taken out."""

import json
import logging
import re
import sys
from datetime import UTC, datetime
from urllib.parse import unquote

from bot.config import Config

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}
_INTERACTION_TOKEN = re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.-]+|('token': ')[^']+")


class Formatter(logging.Formatter):
    def __init__(self, secrets: list[str], *, as_json: bool) -> None:
        super().__init__()
        self._secrets = [secret for secret in secrets if secret]
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        when = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level, message = record.levelname.lower(), self._redacted(record.getMessage())
        extras = {
            key: value if isinstance(value, int) else self._redacted(str(value))
            for key, value in vars(record).items()
            if key not in _STANDARD
        }
        trace = {"traceback": self._redacted(self.formatException(record.exc_info))} if record.exc_info else {}
        if self._as_json:
            return json.dumps(
                {"time": when, "level": level, "logger": record.name, "message": message} | extras | trace
            )
        head = " ".join([when, level, message, *(f"{key}={value}" for key, value in extras.items())])
        return "\n".join([head, *trace.values()])

    def _redacted(self, text: str) -> str:
        for secret in self._secrets:
            # A short secret would match inside ordinary words, which garbles the log and gives it away.
            text = (
                text.replace(secret, "[hidden]")
                if len(secret) > 7
                else re.sub(rf"\b{re.escape(secret)}\b", "[hidden]", text)
            )
        return _INTERACTION_TOKEN.sub(lambda found: f"{found[1] or found[2]}[hidden]", text)


def set_up_logs(config: Config) -> None:
    url = config.database_url
    password = re.search(r"://[^:/]*:(.+)@", url) or re.search(r"[?&]password=([^&]+)", url)
    secrets = [config.discord_token.get_secret_value() if config.discord_token else ""]
    secrets += [password[1], unquote(password[1])] if password else []
    as_json = config.log_format == "json" or (config.log_format == "auto" and not sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(secrets, as_json=as_json))
    logging.basicConfig(level=config.log_level.upper(), handlers=[handler], force=True)
    # At debug, these print whole payloads. At info, the client only says that it is logging in.
    for name, level in (("discord", logging.INFO), ("aiosqlite", logging.INFO), ("discord.client", logging.ERROR)):
        logging.getLogger(name).setLevel(max(level, logging.root.level))
