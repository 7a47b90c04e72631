"""Whether a character may act now, and whether anyone has yet in this round."""

from collections.abc import Iterable

from bot.game.context import Context
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.state import Encounter
from bot.rules.turns import owing_a_save
from grammar.refusal import Choice, Refusal
from grammar.text import typeable

_ENTRIES_SEARCHED = 200


def require_able(context: Context, characters: Iterable[Character], to: str, with_anyway: str = "") -> None:
    """`with_anyway` is the line with which the GM could overrule this."""
    owing = owing_a_save(context.ruleset, context.draft.open_rolls.owed)
    for character in characters:
        if reason := active_conditions(context.ruleset, character).idle:
            message = f"{character.name} is {reason}, and cannot {to}."
            if not with_anyway:
                raise Refusal(message, example="")
            message += " The GM can overrule that with “anyway”."
            raise Refusal(message, example="", choices=[Choice("Anyway", with_anyway)])
        if character.id in owing:
            message = f"{character.name} owes a save, and cannot {to} until it is rolled."
            raise Refusal(message, example=f"/save {typeable(character.name)}")


def able_now(context: Context) -> list[Character]:
    """Those whose turn it is, and who can act."""
    draft = context.draft
    owing = owing_a_save(context.ruleset, draft.open_rolls.owed)
    acting = (draft.characters[key] for key in (draft.encounter.acting if draft.encounter else ()))
    return [each for each in acting if each.id not in owing and not active_conditions(context.ruleset, each).idle]


async def is_untouched(context: Context, fight: Encounter) -> bool:
    """Whether nobody has acted in this round. The log says so, or undoing one attack would touch the order."""
    if not fight.at_top:
        return False
    entries = await context.latest_entries(_ENTRIES_SEARCHED)
    return not any(each.account.acted == (fight.id, fight.round) and not each.undone for each in entries)
