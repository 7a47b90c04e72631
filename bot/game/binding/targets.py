"""An attack's targets: those who are here, those who can be brought in, and one who is described on the spot."""

from collections.abc import Sequence
from dataclasses import replace

from bot.game.bounds import check_character
from bot.game.context import Context
from bot.meaning.stats import new_name, with_entries
from bot.replies.sheets import resistance
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.figures import SAVES
from bot.rules.sheets import Sheet
from grammar.attack_syntax import Keyword, OrCondition, Part, Pause
from grammar.phrases import Phrase
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.syntax import Names, SheetFlag, Stat
from grammar.text import quoted

SheetEntry = Stat | SheetFlag


def split_stats(parts: Sequence[Part], *, describes: bool) -> tuple[list[SheetEntry], list[Part]]:
    """The target's own stats among the parts after it, and the rest.

    `fort 14` could be either. It is a save to make if something hangs on it, or if the line `describes` nobody.
    """
    describes |= any(
        isinstance(part, SheetFlag) or (isinstance(part, Stat) and (part.name not in SAVES or part.signed))
        for part in parts
    )
    entries, rest = list[SheetEntry](), list[Part]()
    for index, part in enumerate(parts):
        following = next((each for each in parts[index + 1 :] if not isinstance(each, Pause)), None)
        is_called_for = isinstance(following, OrCondition) or (
            isinstance(following, Keyword) and following.terminal == "OUTCOME"
        )
        if describes and isinstance(part, Stat | SheetFlag) and not is_called_for:
            entries.append(part)
        else:
            rest.append(part)
    return entries, rest


def is_newcomer(context: Context, names: Names) -> bool:
    roster = context.names
    return len(names) == 1 and roster.group(names[0]) is None and not roster.candidates(names[0], summon=False)


def targets_of(context: Context, names: Names, entries: Sequence[SheetEntry]) -> list[Character]:
    """One who is not in the campaign yet has the id 0."""
    roster = context.names
    if not entries:
        targets = roster.find_list(names, summon=True, in_fight=True)
        if len(targets) > limits.TARGETS:
            raise Refusal(f"An attack can have at most {limits.TARGETS} targets.", at=names[0].at.through(names[-1].at))
        return targets
    name, at = names[0], entries[0].at.through(entries[-1].at)
    if names[1:] or roster.group(name) is not None or name.key == "me":
        raise Refusal(
            f"{cited(at.text)} belongs on a sheet. An attack can describe only one new target.",
            at=at,
            example=at.removed(),
        )
    if here := roster.exactly(name.text):
        if context.viewer.sees(here) and with_entries(here.sheet, entries) == here.sheet:
            return [roster.find(name)]  # the line that added it, sent again
        message = f"{here.name} is here already, so {cited(at.text)} belongs on a sheet: /character edit changes that."
        raise Refusal(message, at=at, example=at.removed())
    return [_newcomer(context, name, entries)]


def _newcomer(context: Context, name: Phrase, entries: Sequence[SheetEntry]) -> Character:
    roster = context.names
    alike = [each.name for each in roster.candidates(name, summon=False)]
    alike += [] if name.words[-1].is_number else roster.near(name, summon=False)
    alike += [
        name[:size].text
        for size in range(1, len(name))
        if name.words[size].text.islower() and roster.exactly(name[:size].text)
    ]
    if alike and not name.quoted:
        stats = name.at.through(entries[-1].at)
        choices = [
            Choice(f"A new {name.text}", name.at.replaced(quoted(name.text))),
            *(Choice(each, stats.replaced(quoted(each))) for each in list(dict.fromkeys(alike))[:5]),
        ]
        raise Refusal(f"Is {cited(name.text)} someone new?", at=name.at, choices=choices)
    return _described(context, name, entries)


def _described(context: Context, name: Phrase, entries: Sequence[SheetEntry]) -> Character:
    """Stats that could stand alone make someone new. Others change the creature of that name."""
    creature = context.creatures.get(name.key)
    stands_alone = any(isinstance(each, Stat) and each.name in ("toughness", "fort") for each in entries)
    if creature and not stands_alone:
        return replace(creature, sheet=with_entries(creature.sheet, entries, context.ruleset))
    return Character(0, new_name(name), with_entries(Sheet(), entries))


def supposed_targets(context: Context, names: Names, entries: Sequence[SheetEntry]) -> list[Character]:
    """For a question, stats stand in for the target's own, or for a target."""
    if not names:
        sheet = with_entries(Sheet(), entries)
        targets = [Character(0, resistance(context.ruleset, sheet), sheet)]
    elif entries and is_newcomer(context, names):
        targets = [_described(context, names[0], entries)]
    else:
        found = context.names.find_list(names, summon=True, in_fight=True)
        context.permissions.require_sight(found)
        targets = [replace(each, sheet=with_entries(each.sheet, entries, context.ruleset)) for each in found]
    for target in targets:
        check_character(target, context.draft.characters.get(target.id))
    return targets
