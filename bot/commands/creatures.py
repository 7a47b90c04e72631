"""`/bestiary`."""

import re
from collections.abc import Iterable
from fractions import Fraction

from bot import bestiary
from bot.bestiary import Listing
from bot.commands.characters import record_sheets
from bot.game.catalog import Command, Control
from bot.game.context import Context
from bot.game.names import numbered_names
from bot.replies.creatures import bestiary_overview, creature_reply, found_reply
from bot.replies.reply import ButtonKind, Reply, number_for
from bot.replies.sheets import SheetChange
from bot.replies.text import italic
from bot.rules.characters import Character
from grammar.near_misses import near_misses
from grammar.parser import Expectation
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal
from grammar.syntax import Name

_RATING = r"(?:1/[1-9][0-9]?|[0-9]{0,3}\.[0-9]{1,3}|[0-9]{1,3})"
_LABEL = r"\b(?:cr|challenge(?: rating)?)(?![a-z])"
_CHALLENGE = re.compile(rf"(?:{_LABEL}[ :=]*|^)({_RATING})(?: ?(?:-|to) ?({_RATING})|(\+))?(?![^ ,])")
_EXTRAS = ("extra", "extras")
_HIGHEST = Fraction(1000)


def _suggest(context: Context, expected: Expectation) -> Iterable[str]:
    return () if expected.so_far else ("cr 1", "cr 2-4", "extras", *bestiary.names())


@Command(
    "bestiary",
    "Find a creature by name or challenge rating",
    "titled",
    ("", "dragon", "cr 3", "giant cr 8-12", "Young Red Dragon", "extras"),
    more="Any of its names works in /character add, and after vs or by in an attack.",
    suggest=_suggest,
)
async def browse(context: Context, typed: Name) -> Reply:
    if not typed:
        return bestiary_overview()
    if exact := bestiary.listing(typed.key):
        reply = creature_reply(context.ruleset, exact, [each for each in bestiary.holding(typed.key) if each != exact])
    elif (found := _matching(typed))[1:]:
        reply = found_reply(context.ruleset, found)
    else:
        reply = creature_reply(context.ruleset, found[0], [])
    if not exact and not _CHALLENGE.search(typed.key) and typed.key not in _EXTRAS:
        nearest = "These have that in their names" if found[1:] else "This is the only one with that in its name"
        reply.lines.insert(0, [f"No creature is called exactly {cited(typed.text)}. {nearest}."])
    if reply.buttons and context.request.has_buttons and not context.draft.before.revision:
        context.save(context.draft)  # a button belongs to a campaign, so there must be one
    return reply


def _matching(typed: Name) -> list[Listing]:
    if typed.key in _EXTRAS:
        return bestiary.extras()
    words = typed.key.replace("⁄", "/")  # the slash that ½ is spelled out with
    if rated := _CHALLENGE.search(words):
        words = words.replace(rated[0], " ", 1)
    if re.search(_LABEL, words):
        raise Refusal("Give one challenge rating, or a range.", example="/bestiary cr 1/2-3")
    found = bestiary.search(words)
    if rated:
        low, high = sorted((Fraction(rated[1]), _HIGHEST if rated[3] else Fraction(rated[2] or rated[1])))
        found = [each for each in found if each.challenge is not None and low <= each.challenge <= high]
    if not found:
        close = [] if rated else near_misses(words, [*bestiary.names(), *bestiary.name_words()])
        hint = f" Did you mean {listed(close, 'or')}?" * bool(close)
        choices = [Choice(each, each) for each in close]
        raise Refusal(f"The bestiary has nothing for {cited(typed.text)}.{hint}", choices=choices, example="/bestiary")
    return found


def _numbers_for(listing: Listing) -> tuple[int, int]:
    """Buttons on old messages know some creatures by names such as SRD Troll."""
    return number_for(listing.name), number_for(f"SRD {listing.name}")


@Control(ButtonKind.CREATURE)
async def add_clicked(context: Context, number: int) -> Reply:
    found = next((each for each in bestiary.listings() if number in _numbers_for(each)), None)
    if found is None:
        raise Refusal("That creature is no longer in the bestiary.", example="/bestiary")
    draft, name = context.draft, found.name
    if context.names.members(name.lower()):
        [name] = numbered_names(draft, name, 1)
    owner = None if context.permissions.is_gm else context.caller.id
    added = draft.add(Character(0, name, bestiary.creature_of(found).sheet, owner))
    return record_sheets(context, SheetChange("Added", [added], [[italic("Copied from the bestiary.")]]), None)
