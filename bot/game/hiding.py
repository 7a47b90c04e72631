"""At a table with no GM everyone sees everything. So whoever hides a character there becomes the GM."""

from collections.abc import Sequence
from dataclasses import replace

from bot.game.context import Context
from bot.game.draft import Draft
from bot.replies.campaigns import new_gm_line, nothing_hidden_line
from bot.replies.reply import Reply, Tone
from bot.rules.characters import Character
from grammar.refusal import Choice, Refusal


def _hidden_among_the_changed(draft: Draft) -> list[Character]:
    return [each for each in map(draft.characters.get, draft.touched) if each and each.hidden]


def _lacks_a_gm(context: Context) -> bool:
    return not context.draft.charter.gms and not context.caller.is_operator


def newly_hidden(draft: Draft) -> list[Character]:
    """Those whom the command has hidden, or added hidden."""
    before = draft.before.characters
    return [each for each in _hidden_among_the_changed(draft) if each.id not in before or not before[each.id].hidden]


def take_charge(context: Context, hidden: Sequence[Character]) -> None:
    draft, caller = context.draft, context.caller
    if not hidden or not _lacks_a_gm(context):
        return
    own = next((each for each in hidden if each.owner == caller.id), None)
    if own and not context.consented:  # probably a player, who does not mean to take over the table
        raise Refusal(
            f"You play {own.name}, and this table has no GM. Hiding it would make you the GM, and limit everyone "
            "else to their own characters. If you are not the GM, let them send /campaign gm me and hide it for you.",
            choices=[Choice("Hide it, and be the GM", context.request.text, consents=True)],
        )
    draft.charter = replace(draft.charter, gms=(caller.id,))
    context.took_charge = True


def tell_who_is_in_charge(context: Context, reply: Reply) -> None:
    """The table hears of its new GM even when it is told nothing of the character."""
    if context.took_charge:
        reply.announcement = reply.announcement or Reply("Who runs this game", tone=Tone.GOOD)
        for each in (reply, reply.announcement):
            each.lines = [*each.lines, new_gm_line(context.caller.id)]
    elif reply.private and _lacks_a_gm(context) and _hidden_among_the_changed(context.draft):
        reply.lines = [*reply.lines, nothing_hidden_line()]  # it was hidden earlier, or the GM has stepped down
