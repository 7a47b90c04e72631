"""An attack's targets: those who are here, those who can be brought in, and one who is described on the spot."""

from dataclasses import replace

from bot.formats.sheet_lines import with_entries
from bot.game.bounds import check_character
from bot.game.context import Context
from bot.replies.sheets import resistance
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.naming import checked_name
from bot.rules.sheets import Sheet
from grammar.printer import printed
from grammar.prose import cited
from grammar.refusal import Choice, Refusal, mend
from grammar.syntax import AttackLine, Name, Stat
from grammar.text import quoted


def targets_of(context: Context, line: AttackLine) -> list[Character]:
    """One who is not in the campaign yet has the id 0."""
    roster, names = context.names, line.targets
    if not (line.entries or line.hidden):
        targets = roster.find_list(names, from_bestiary=True, in_fight=True)
        if len(targets) > limits.TARGETS:
            raise Refusal(f"An attack can have at most {limits.TARGETS} targets.", at=names[0].at.through(names[-1].at))
        return targets
    name, without = names[0], [Choice("Leave it out", printed(replace(line, entries=(), hidden=False)))]
    said = cited(line.entries[0].at.through(line.entries[-1].at).text if line.entries else "hidden")
    if names[1:] or roster.group(name) is not None or name.key == "me":
        raise Refusal(f"{said} belongs on a sheet. An attack can describe only one new target.", choices=without)
    if here := roster.exactly(name.text):
        is_same = context.viewer.sees(here) and with_entries(here.sheet, line.entries, context.ruleset) == here.sheet
        if is_same and here.hidden >= line.hidden:
            return [roster.find(name)]  # the line that added it, sent again
        message = f"{here.name} is here already, so {said} belongs on a sheet: /character edit changes that."
        raise Refusal(message, choices=without * (not line.hidden), example="")
    if line.hidden:
        context.permissions.require_gm("hide a character")
    _check_is_new(context, line, name)
    newcomer = _described(context, line, name)
    return [replace(newcomer, hidden=newcomer.hidden or line.hidden)]


def _check_is_new(context: Context, line: AttackLine, name: Name) -> None:
    roster, words = context.names, name.text.split()
    alike = [each.name for each in roster.candidates(name, from_bestiary=False)]
    alike += [] if words[-1].isdigit() else roster.near(name, from_bestiary=False)
    openings = (" ".join(words[:size]) for size in range(1, len(words)) if words[size].islower())
    alike += filter(roster.exactly, openings)
    if alike and not name.quoted:
        known = (replace(line, targets=(Name(each, True),), entries=(), hidden=False) for each in dict.fromkeys(alike))
        choices = [Choice(each.targets[0].text, printed(each)) for each in known if not line.hidden][:5]
        new = mend(name.at, quoted(name.text), f"A new {name.text}")
        raise Refusal(f"Is {cited(name.text)} someone new?", at=name.at, choices=[new, *choices])


def _described(context: Context, line: AttackLine, name: Name) -> Character:
    """Stats that could stand alone make someone new. Others change the creature of that name."""
    stands_alone = any(isinstance(each, Stat) and each.name in ("toughness", "fort") for each in line.entries)
    creature = None if stands_alone else context.creatures.get(name.key)
    creature = creature or Character(0, checked_name(name.text, name.at), Sheet())
    return replace(creature, sheet=with_entries(creature.sheet, line.entries, context.ruleset))


def hypothetical_targets(context: Context, line: AttackLine) -> list[Character]:
    """For a question, stats stand in for the target's own, or for a target."""
    roster, names = context.names, line.targets
    if line.hidden:
        raise Refusal("A question adds nobody, so there is nobody to hide.", example="")
    if not names:
        sheet = with_entries(Sheet(), line.entries, context.ruleset)
        targets = [Character(0, resistance(context.ruleset, sheet), sheet)]
    elif line.entries and not (names[1:] or roster.group(names[0]) or roster.candidates(names[0], from_bestiary=True)):
        targets = [_described(context, line, names[0])]
    else:
        found = roster.find_list(names, from_bestiary=True, in_fight=True)
        context.permissions.require_sight(found)
        targets = [replace(each, sheet=with_entries(each.sheet, line.entries, context.ruleset)) for each in found]
    for target in targets:
        check_character(target, context.draft.characters.get(target.id))
    return targets
