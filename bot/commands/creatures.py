"""`/bestiary`: what it holds, what a search found, and one creature."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import groupby

from bot import bestiary
from bot.bestiary import Listing
from bot.commands.characters import record_sheets
from bot.game.catalog import Command, Control
from bot.game.context import Context
from bot.game.names import numbered_names
from bot.replies.reply import Button, ButtonKind, Reply, number_for
from bot.replies.sheets import SheetChange, figures, sheet_lines
from bot.replies.text import Line, bold, code, counted, italic, joined, small
from bot.rules.characters import Character
from bot.rules.ruleset import Ruleset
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
_WITH_FIGURES, _WITH_BUTTONS, _NAMED = 16, 5, 130
_CREDIT = "Figures from the 3.5 System Reference Document, under the Open Game License 1.0a."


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


def _add_button(listing: Listing, label: str) -> Button:
    return Button(label, ButtonKind.CREATURE, (number_for(listing.name),), primary=label == "Add")


def _rating(challenge: Fraction | None) -> str:
    return "extra" if challenge is None else f"CR {challenge}"


def bestiary_overview() -> Reply:
    searches = joined(code(f"/bestiary {words}") for words in ("dragon", "cr 3", "Dire Wolf"))
    lines: list[Line] = [
        ["Search by name or by challenge rating: ", *searches, "."],
        [bold("Extras, for modern and superhero games"), " " + ", ".join(each.name for each in bestiary.extras())],
        small(f"{_CREDIT} The extras are our own."),
    ]
    count = len(bestiary.listings())
    return Reply(f"The bestiary · {counted(count, 'creature')}", lines, data={"count": count}, private=True)


def creature_reply(ruleset: Ruleset, listing: Listing, kin: Sequence[Listing]) -> Reply:
    lines = sheet_lines(ruleset, bestiary.creature_of(listing))
    lines.append([code(f"/character add {listing.name}"), " brings it in, and ", code("x4"), " after it a group."])
    lines += [[f"See also {listed(each.name for each in kin)}."]] if kin else []
    lines += [] if listing.challenge is None else [small(_CREDIT)]
    title, data = f"{listing.name} · {_rating(listing.challenge)}", {"names": [listing.name]}
    return Reply(title, lines, data=data, buttons=[_add_button(listing, "Add")], private=True)


def found_reply(ruleset: Ruleset, found: Sequence[Listing]) -> Reply:
    shown = sorted(found[:_NAMED], key=lambda each: (each.challenge or 0, each.name))
    lines: list[Line]
    if found[_WITH_FIGURES:]:
        ratings = groupby(shown, key=lambda each: each.challenge)
        lines = [[bold(_rating(rating)), " " + ", ".join(each.name for each in alike)] for rating, alike in ratings]
    else:
        lines = [
            [bold(each.name), f" · {_rating(each.challenge)} · {figures(ruleset, bestiary.creature_of(each).sheet)}"]
            for each in shown
        ]
    lines += [[f"{len(found) - _NAMED} more are not shown. Add a word, or a rating."]] if found[_NAMED:] else []
    lines.append([code(f"/bestiary {shown[0].name}"), " shows one."])
    buttons = [] if found[_WITH_BUTTONS:] else [_add_button(each, f"Add {each.name}") for each in shown]
    data = {"names": [each.name for each in found]}
    return Reply(counted(len(found), "creature"), lines, data=data, buttons=buttons, private=True)
