"""The one weapon, or the one energy, that a buff is for."""

from collections.abc import Callable

from bot.game.context import Context
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.maneuvers import weapon_tag
from grammar.lexicon.weapons import ENERGIES
from grammar.printer import printed
from grammar.prose import listed
from grammar.refusal import Choice, Refusal
from grammar.text import name_key

_RESISTIBLE = ("acid", "cold", "electricity", "fire", "sonic")


def subject_tag(context: Context, takes: str, bearer: Character, typed: str, line_for: Callable[[str], object]) -> str:
    """`line_for` gives the line with another subject, for a question."""
    if takes == "energy":
        options = {word: energy for word, energy in ENERGIES.items() if energy in _RESISTIBLE}
        offered = list(_RESISTIBLE)
    else:
        context.permissions.require_sight([bearer])
        options = {name_key(each.name): weapon_tag(each.name) for each in bearer.sheet.weapons}
        offered = list(options)
    if not offered:
        raise Refusal(f"{bearer.name} has no saved weapon for it. /weapon add saves one.", example="")
    if chosen := options.get(typed or (offered[0] if len(offered) == 1 else "")):
        return chosen
    choices = [Choice(each, printed(line_for(each))) for each in offered[: limits.CHOICES]]
    raise Refusal(f"For which {takes}: {listed(offered, 'or')}?", choices=choices)
