"""What `/import` and `/export rules` do with a rule file."""

from functools import partial

from bot.game import jobs
from bot.game.context import Context
from bot.game.recording import record
from bot.game.request import SlowAnswer
from bot.game.systems import adopt
from bot.odds.attacks import typical_odds
from bot.replies.reply import Reply
from bot.replies.systems import NewRules, new_rules_reply, rule_file_reply
from bot.replies.viewer import TABLE
from bot.workers.job import Job


def import_rules(context: Context, own_rules: str) -> Reply:
    context.permissions.require_gm("import a rule file")
    draft = context.draft
    before, after, replaced, dropped = adopt(draft, own_rules)
    odds = context.result_of(Job(typical_odds, (before, after), "Trying those rules"))
    seen = [(draft.before.characters[key], each) for key, each in draft.characters.items() if TABLE.sees(each)]
    return record(
        context, new_rules_reply(NewRules(before, after, odds, seen, replaced, draft.charter.options, dropped))
    )


def export_rules(context: Context) -> SlowAnswer:
    job = Job(jobs.write_rules, (context.ruleset,), "That export")
    return SlowAnswer(job, partial(rule_file_reply, context.ruleset), private=True)
