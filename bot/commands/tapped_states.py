"""What the tracker's Mark, Heal, Condition and save buttons ask, and the line that the answers come to."""

from collections.abc import Iterable

from bot.commands.conditions import usual_conditions
from bot.commands.tapped_targets import pick_one
from bot.game.context import Context
from bot.game.taps import Taps, named_option
from bot.replies.characters import listed_conditions
from bot.replies.reply import Option
from bot.replies.text import counted
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from grammar.refusal import Refusal
from grammar.text import quoted

_DURATIONS = (1, 2, 3, 5, 10)


def _whom(context: Context, taps: Taps, question: str, among: Iterable[Character], nobody: str) -> Character:
    """One whom the caller controls, in the order of turns."""
    fight = context.draft.encounter
    order = {seat.character: index for index, seat in enumerate(fight.seats)} if fight else {}
    mine = sorted(filter(context.permissions.controls, among), key=lambda each: order.get(each.id, len(order)))
    if not mine:
        raise Refusal(nobody, example="")
    return pick_one(context, taps, question, mine)


def _anyone(context: Context, taps: Taps, question: str) -> Character:
    return _whom(context, taps, question, context.names.everyone(), "Only a character's owner or the GM can do that.")


async def mark_line(context: Context, taps: Taps) -> str:
    character, levels = _anyone(context, taps, "Mark whom?"), context.ruleset.levels
    options = [(_level_option(context, name), name) for name, level in levels.items() if not level.needs]
    return f"/mark {quoted(character.name)} {taps.pick(f'{character.name}: mark what?', options)}"


async def heal_line(context: Context, taps: Taps) -> str:
    hurt = (each for each in context.names.everyone() if each.is_affected and context.viewer.sees(each))
    character = _whom(context, taps, "Heal whom?", hurt, "Nobody of yours has anything to heal.")
    options = [(_level_option(context, name), name) for name in active_conditions(context.ruleset, character).marks]
    options.append((Option(0, "Everything"), ""))
    return f"/heal {quoted(character.name)} {taps.pick(f'{character.name}: heal what?', options)}"


def _level_option(context: Context, name: str) -> Option:
    return named_option(name, f"1 {name}" if context.ruleset.levels[name].counted else name.capitalize())


async def condition_line(context: Context, taps: Taps) -> str:
    ruleset, character = context.ruleset, _anyone(context, taps, "Whose conditions?")
    borne = listed_conditions(ruleset, character)
    options = [(named_option(f"Lift {name}"), ("remove", name)) for name in borne]
    options += [
        (named_option(name, name.capitalize(), ruleset.rules[name].meaning), ("add", name))
        for name in sorted(
            usual_conditions(ruleset), key=lambda name: (ruleset.rules[name].buff, name != "prone", name)
        )
        if name not in borne
    ]
    verb, name = taps.pick(f"{character.name}: which condition?", options)
    line = f"/condition {verb} {quoted(character.name)}: {name}"
    if verb == "remove" or name in ruleset.levels or ruleset.rules[name].takes:
        return line
    lengths = [(Option(0, "Until lifted"), "")]
    lengths += [(Option(rounds, counted(rounds, "round")), f" {rounds} rounds") for rounds in _DURATIONS]
    return line + taps.pick(f"{character.name}: {name} for how long?", lengths)


async def save_line(context: Context, taps: Taps) -> str:
    owing = {each.target for each in context.draft.open_rolls.owed}
    among = (each for each in context.names.everyone() if each.id in owing)
    return f"/save {quoted(_whom(context, taps, 'Roll for whom?', among, 'No save of yours is waiting.').name)}"
