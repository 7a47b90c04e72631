"""`/import` and `/export`."""

from dataclasses import replace
from functools import partial

from bot.formats import spreadsheet
from bot.formats.imported import Archive, Imported, check_size
from bot.game import jobs
from bot.game.catalog import Command
from bot.game.context import Context
from bot.game.merging import merge
from bot.game.recording import record
from bot.game.request import SlowAnswer
from bot.game.systems import adopt
from bot.odds.attacks import typical_odds
from bot.replies.history import log_text
from bot.replies.reply import Reply
from bot.replies.systems import NewRules, new_rules_reply, rule_file_reply
from bot.replies.transfers import ImportResult, export_reply, import_reply
from bot.replies.viewer import TABLE
from bot.rules.characters import Condition
from bot.storage.writing import LOG_LIMIT
from bot.workers.job import Job
from grammar.refusal import Refusal
from grammar.syntax import ImportLine


@Command(
    "import",
    "Bring in a stat block, a spreadsheet, a campaign or a rule file",
    "import_file",
    ("", "replace", "copy hidden"),
    "Paste a stat block or upload a file, but not both",
    "Send the command alone, and paste or upload in its form. In the terminal, give a path. For names already in "
    "use, add replace, copy or skip. Add hidden to hide everyone that it brings.",
)
async def import_file(context: Context, line: ImportLine) -> Reply:
    upload = context.request.upload
    if upload is None:
        raise Refusal("Paste a stat block or upload a file, but not both.", example="")
    check_size(len(upload.content))
    imported: Imported = context.result_of(Job(jobs.read_file, (upload.content, upload.name), "Reading that file"))
    context.need_thread()
    if imported.own_rules:
        return _import_rules(context, imported.own_rules)
    if imported.digest:  # a question keeps the request's file
        context.request = replace(context.request, upload=upload._replace(content=imported.digest))
    clashing = [each for character in imported.characters if (each := context.draft.named(character.name))]
    added, remarks = merge(context, imported, line)
    # The reply quotes the file, so it is secret if the file is, or if it is about someone here who is.
    secret = line.hidden or not all(map(TABLE.sees, [*imported.characters, *added, *clashing]))
    render = partial(import_reply, context.ruleset, ImportResult(imported, added, remarks, secret, clashing))
    reply = record(context, render, added, exposes=added, announce=False, secret=secret)
    if not secret:
        return reply
    own = render(context.viewer)
    return replace(own, private=True, buttons=[*own.buttons, reply.buttons[-1]])


def _holds_a_secret(seen: set[int], condition: Condition) -> bool:
    """Whether it keeps a hidden attacker's figures: the DC of a save or a hold, or damage that is still to come."""
    if condition.again and condition.turn_of not in seen:
        return True
    if condition.dc is not None and condition.other is not None and condition.other not in seen:
        return True
    return any(each and each.secret for each in (condition.hold, condition.due, condition.lingers))


def _archive(context: Context) -> Archive:
    """All that the caller may see. GMs are left out: they belong to a server, and not to the game."""
    draft, viewer = context.draft, context.viewer
    cast = {key: each for key, each in draft.characters.items() if viewer.sees(each)}
    if not viewer.is_gm:
        holds_a_secret = partial(_holds_a_secret, set(cast))
        cast = {key: each.without(holds_a_secret) for key, each in cast.items()}
    owed = tuple(
        each
        for each in draft.open_rolls.owed
        if viewer.is_gm or (each.target in cast and not each.secret and (each.attacker or each.target) in cast)
    )
    encounter = draft.encounter
    if encounter and not all(seat.character in cast for seat in encounter.seats):
        # The order, and the turn on which each condition began, would give away hidden initiative rolls.
        encounter, cast = None, {key: each.unanchored() for key, each in cast.items()}
    macros = tuple((*key, roll) for key, roll in sorted(draft.macros.items()) if viewer.is_gm or key[0] == viewer.user)
    return Archive(replace(draft.charter, gms=()), encounter, tuple(cast.values()), macros, owed)


@Command("export", "Download the campaign, its sheets, its log or its rules", "export", ("", "csv", "log", "rules"))
async def export(context: Context, kind: str) -> Reply | SlowAnswer:
    if kind == "rules":
        return _export_rules(context)
    campaign, archive = context.draft.before, _archive(context)
    finish = partial(export_reply, campaign.charter.name, kind, len(archive.characters) < len(context.names.everyone()))
    if kind == "log":
        context.need_thread()
        entries = await context.latest_entries(2 * LOG_LIMIT)
        return finish(log_text(campaign, entries, context.viewer))
    job = (
        Job(jobs.write_campaign, (archive,), "That export")
        if kind == "json"
        else Job(spreadsheet.write_csv, (archive.characters,), "That export")
    )
    return SlowAnswer(job, finish, private=True)


def _import_rules(context: Context, own_rules: str) -> Reply:
    context.permissions.require_gm("import a rule file")
    draft = context.draft
    before, after, replaced, dropped = adopt(draft, own_rules)
    odds = context.result_of(Job(typical_odds, (before, after), "Trying those rules"))
    seen = [(draft.before.characters[key], each) for key, each in draft.characters.items() if TABLE.sees(each)]
    return record(
        context, new_rules_reply(NewRules(before, after, odds, seen, replaced, draft.charter.options, dropped))
    )


def _export_rules(context: Context) -> SlowAnswer:
    job = Job(jobs.write_rules, (context.ruleset,), "That export")
    return SlowAnswer(job, partial(rule_file_reply, context.ruleset), private=True)
