"""`/help privacy`, `/forget` and `/help credits`: what this bot keeps, how to erase it, and whose rules it holds."""

import re
from importlib.metadata import files
from pathlib import Path

from bot.config import Policy
from bot.game.catalog import Command
from bot.game.context import Context
from bot.game.forgetting import forget_everywhere
from bot.game.request import RunJob, SlowAnswer
from bot.replies.campaigns import forgotten_reply
from bot.replies.reply import File, Reply
from bot.replies.text import Line, bold, code, link
from bot.storage.database import StorageError
from bot.storage.idleness import WARNING_DAYS
from bot.storage.writing import LOG_LIMIT
from grammar.prose import listed
from grammar.refusal import Choice, Refusal

_CHECKOUT = Path(__file__).parents[2]
_LICENCE = re.compile("licen|copying|ogl|open.*licen", re.IGNORECASE)  # as in pyproject.toml's license-files
_WARNING = (
    "This removes your user id from every campaign in every server, and cannot be undone. Your characters stay, "
    "with no owner, and your macros and library go. A campaign whose only GM you are becomes open to all, "
    "hidden sheets included."
)
_UNFINISHED = "I could not finish just now, so your id may still be in some campaigns. Please send it again."


def host_links(policy: Policy) -> list[Line]:
    named = {"Privacy policy": policy.privacy_url, "Report a problem": policy.support_url}
    return [[bold(f"{label}:"), " ", link(url)] for label, url in named.items() if url]


def privacy_page(policy: Policy) -> Reply:
    idle = (
        f"A campaign is also deleted once nobody has played in its channel for {policy.idle_days:,} days. "
        f"I post a warning there {WARNING_DAYS} days before, if I may, and any roll keeps it."
        if policy.idle_days
        else "No campaign is deleted for lying idle."
    )
    lines: list[Line] = [
        [
            bold("Stored."),
            " The ids of servers, channels, GMs and players. Your characters, macros, house rules and library. "
            f"A log of each campaign's last {LOG_LIMIT:,} rolls and changes, with who made them, their notes and "
            "their secrets. A line or a file that I asked you about, for up to 7 days.",
        ],
        [
            bold("Not stored."),
            " User names, avatars and channel names. I read no messages, except one that you tell me to import.",
        ],
        [
            bold("How long."),
            " A campaign is erased 30 days after it is deleted, or after I am removed from its server. "
            f"{idle} Your library stays until you empty it.",
        ],
        [
            bold("Your choices."),
            " ",
            code("/export"),
            " gives a copy of a campaign, and ",
            code("/campaign delete"),
            " deletes it. ",
            code("/forget"),
            " removes your id, macros and library everywhere.",
        ],
        ["Whoever hosts me can read all of it, and may keep backups, which those commands do not reach."],
    ]
    return Reply("What I store", lines + host_links(policy))


def credits_page(*, may_attach: bool) -> Reply:
    folder = _legal_folder()
    notice = (folder / "NOTICE").read_text("utf-8-sig", errors="replace")
    reply = Reply("Credits", [[" ".join(each.split())] for each in re.split(r"\n\s*\n", notice.strip())])
    if licences := sorted(each for each in folder.iterdir() if _LICENCE.match(each.name) and each.is_file()):
        reply.lines.append([f"This copy comes with {listed((each.name for each in licences), most=10)}."])
        if may_attach:
            texts = (each.name.encode() + b"\n\n" + each.read_bytes() for each in licences)
            reply.file = File("licences.txt", b"\n\n".join(texts))
    return reply


def _legal_folder() -> Path:
    """Where NOTICE is: at the top of a checkout, or else among an installed wheel's metadata."""
    if (_CHECKOUT / "deploy" / "toughness.service").is_file():
        return _CHECKOUT
    return next(Path(each.locate()).parent for each in files("toughness") or () if each.name == "NOTICE")


@Command("forget", "Remove your user id from everything stored", "forget", ("", "confirm"))
async def forget(context: Context, confirmed: bool) -> SlowAnswer:
    if not confirmed:
        raise Refusal(_WARNING, choices=[Choice("Forget me", "confirm")])

    async def errand(run: RunJob) -> int:
        try:
            await context.store.empty_library(context.caller.id)
            return await forget_everywhere(context.store, context.caller.id, run)
        except (Refusal, StorageError) as error:
            raise Refusal(_UNFINISHED, example="/forget confirm") from error

    return SlowAnswer(errand, forgotten_reply, private=True)
