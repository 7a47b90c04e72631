"""The follow-ups that an attack offers: each is a line, and a button that plays it."""

from bot.game.catalog import Control
from bot.game.context import Context
from bot.game.request import LineToPlay
from bot.game.taps import act_once
from bot.replies.action_result import ActionResult
from bot.replies.reply import Button, ButtonKind, Reply, number_for
from bot.replies.text import clipped, code
from bot.replies.viewer import Viewer
from bot.rules.offers import FollowUp, follow_ups
from grammar.refusal import Refusal
from grammar.text import typeable

_MOST_SHOWN = 4


def _line(follow_up: FollowUp) -> str:
    attacker, target, name, is_maneuver = follow_up
    swing = f"{name} autohit" if is_maneuver else typeable(name)
    return f"/attack {swing} by {typeable(attacker.name)} vs {typeable(target.name)}"


def add_offers(context: Context, result: ActionResult, viewer: Viewer, reply: Reply) -> None:
    """What a hidden attacker could do next is its secret."""
    found = follow_ups(result.ruleset, result.strikes, result.cast, is_late=not result.is_declared)
    shown = [each for each in found if result.is_open(each.attacker, viewer) and viewer.knows(each.target)]
    are_several = len({(each.attacker.id, each.target.id) for each in shown}) > 1
    for each in shown[:_MOST_SHOWN]:
        label = each.name.capitalize() + f": {each.attacker.name} → {each.target.name}" * are_several
        numbers = (context.draft.next_entry, context.stamp, each.attacker.id, each.target.id, number_for(each.name))
        reply.lines.append(["It may follow with ", code(_line(each))])
        reply.buttons.append(Button(clipped(label, 80), ButtonKind.OFFER, numbers, primary=True))
    if shown[_MOST_SHOWN:]:
        reply.lines.append([f"So may {len(shown) - _MOST_SHOWN} more."])


@Control(ButtonKind.OFFER)
async def offer_taken(context: Context, number: int, stamp: int, attacker: int, target: int, what: int) -> LineToPlay:
    entry, cast = await context.stamped_entry(number, stamp), context.draft.characters
    if entry is None or entry.undone or not {attacker, target} <= cast.keys():
        raise Refusal("That offer no longer stands.", example="")
    context.permissions.require_control([cast[attacker]], "take its follow-up")
    await act_once(context, (stamp, attacker, target, what), number)
    names = {each.name: False for each in cast[attacker].sheet.weapons} | dict.fromkeys(context.ruleset.maneuvers, True)
    for name, is_maneuver in names.items():
        if number_for(name) == what:
            return LineToPlay(_line(FollowUp(cast[attacker], cast[target], name, is_maneuver)))
    raise Refusal("That offer no longer stands.", example="")
