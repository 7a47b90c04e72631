"""Changing the rules that a campaign plays."""

from dataclasses import replace
from typing import NamedTuple

from bot.game.draft import Draft
from bot.rules.active_conditions import in_force, is_counter
from bot.rules.characters import Character, Condition
from bot.rules.ruleset import Ruleset
from bot.rules.state import CampaignSettings
from bot.rulesets import own_name, ruleset_for, systems_for
from bot.rulesets.own import options_kept
from grammar.refusal import Refusal


class Adoption(NamedTuple):
    before: Ruleset
    after: Ruleset
    replaced: str  # the name of an earlier rule file that is gone
    dropped: dict[str, str]  # house rules that the file overrules


def choices_of(charter: CampaignSettings) -> list[Ruleset]:
    """The systems that a campaign can play."""
    return [ruleset_for(name, None, charter.own_rules) for name in systems_for(charter.own_rules)]


def change_system(draft: Draft, charter: CampaignSettings) -> None:
    """A roll that is half made cannot go on under other rules."""
    if (charter.system, charter.own_rules) != (draft.charter.system, draft.charter.own_rules):
        if draft.open_rolls.owed:
            raise Refusal(
                "Saves are still waiting. Roll them, or undo their attacks, before changing system.", example="/save"
            )
        draft.set_chances(())
    draft.charter = charter


def adopt(draft: Draft, own_rules: str) -> Adoption:
    """Play a rule file. New rules take over the damage that fits them, and the same rules revised keep their own."""
    old, before = draft.charter, draft.ruleset
    name, earlier = own_name(own_rules), own_name(old.own_rules)
    options = options_kept(old.options, own_rules)
    change_system(draft, replace(old, system=name, options=options, own_rules=own_rules))
    if name != earlier:
        for character in list(draft.characters.values()):
            draft.put(_carried_over(character, before, draft.ruleset, moving=before.name == earlier))
    dropped = {key: value for key, value in old.options.items() if key not in options}
    return Adoption(before, draft.ruleset, earlier if earlier != name else "", dropped)


def _carried_over(character: Character, old: Ruleset, new: Ruleset, *, moving: bool) -> Character:
    """A built-in system remembers its damage. A rule file that is replaced is gone, so its damage is `moving`."""

    def fits(condition: Condition) -> bool:
        if condition.system != old.name or not in_force(old, condition):
            return False
        return condition.name in new.levels if condition.name in old.levels else not is_counter(condition)

    carried = [replace(each, system=new.name) for each in character.conditions if fits(each)]
    if not carried:
        return character
    names = {each.name for each in carried}
    kept = character.without(lambda each: (moving and fits(each)) or (each.system == new.name and each.name in names))
    return character.bearing((*kept.conditions, *carried))
