"""The bestiary: what it holds, what a search found, and one creature."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby

from bot import bestiary
from bot.bestiary import Listing
from bot.replies.reply import Button, ButtonKind, Reply, number_for
from bot.replies.sheets import figures, sheet_lines
from bot.replies.text import Line, bold, code, counted, joined, small
from bot.rules.ruleset import Ruleset
from grammar.prose import listed

_WITH_FIGURES, _WITH_BUTTONS, _NAMED = 16, 5, 130
_CREDIT = "Figures from the 3.5 System Reference Document, under the Open Game License 1.0a."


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
