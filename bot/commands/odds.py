"""`/odds` and `/simulate`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from bot.commands.attacks import offers_in_attack, suggest_in_attack
from bot.game import jobs
from bot.game.attacks import BoundAttack, bind_attack
from bot.game.casts import bind_cast, read_as_cast, refuse_settings
from bot.game.catalog import Command
from bot.game.context import Context
from bot.game.healing import HEALING
from bot.game.request import SlowAnswer
from bot.game.rolls import bind_roll, own_macros
from bot.game.vocabulary import CampaignTable
from bot.odds import battles, fights
from bot.odds.attacks import attack_odds, compared_odds
from bot.replies.odds import Contest, attack_odds_reply, battles_reply, comparison_reply, fights_reply, roll_odds_reply
from bot.replies.viewer import TABLE
from bot.rules import limits
from bot.rules.actions import Action, foreign_word
from bot.rules.active_conditions import active_conditions, has_fallen
from bot.rules.characters import Character
from bot.rules.rollers import NOTHING_ENTERED
from bot.rules.spell_effects import spell_resistance
from bot.rules.teams import team_bonuses
from bot.rulesets import ruleset_for, systems_for
from bot.workers.job import Job
from grammar.lexicon import spellings
from grammar.parser import parse
from grammar.phrases import Phrase, phrase_in
from grammar.printer import printed
from grammar.refusal import Choice, Refusal
from grammar.spans import whole
from grammar.syntax import AttackLine, CastLine, Entrant, FightLine, Name, RollLine, Terms

_MOST_BATTLES, _MOST_FIGHTS = 1_000_000, 20_000
_WORKING = "Working out those odds"
_BEFORE_A_TARGET = {*" ".join(spellings("TARGET_KIND")).split(), "a", "an", "the", "of", ":", "="}


def _hypothetical(context: Context, line: AttackLine, *allowed: str) -> tuple[BoundAttack, Character, bool]:
    """The attack, its one target, and whether the answer must be private."""
    bound = bind_attack(context, line, hypothetical=True)
    bound.allow(context.request.command, *allowed)
    if HEALING in dict(bound.swings[0].maneuvers):
        raise Refusal("Healing is a check, and no attack.", example=f"1d20+{bound.swings[0].rank} vs 10")
    if len(bound.targets) != 1:
        raise Refusal("Ask about one target at a time.", at=line.targets[0].at.through(line.targets[-1].at))
    if bound.entered != NOTHING_ENTERED:
        raise Refusal("Odds cover every roll, so an entered die has no meaning. Give only the bonus to hit.")
    target = bound.targets[0]
    if active_conditions(context.ruleset, target).dead:
        raise Refusal(f"{target.name} is dead, and cannot be attacked.")
    return bound, target, not all(map(TABLE.sees, [target, *bound.attackers]))


def _spell_contest(context: Context, line: CastLine, *allowed: str) -> tuple[Contest, bool]:
    """The casting, and whether the answer must be private."""
    refuse_settings(context, line, *allowed)
    bound = bind_cast(context, line, hypothetical=True)
    target, swings = bound.targets[0], tuple(each.attempt for each in bound.swings)
    if bound.targets[1:]:
        raise Refusal("Ask about one target at a time.")
    if bound.entered != NOTHING_ENTERED:
        raise Refusal("Odds cover every roll, so an entered die has no meaning. Give only the bonus to hit.")
    if bound.swings[0].helps:
        raise Refusal(f"There are no odds to work out: {line.spell} helps {target.name}, with no roll.", example="")
    casting, remarks = swings[0].casting, bound.remarks
    if casting and casting.meets_sr and spell_resistance(target):
        once = " for each ray, though /cast rolls it once" * bool(swings[1:])
        remarks.append(f"Spell resistance {spell_resistance(target)} is counted{once}.")
    remarks += ["The damage that lingers is not counted."] * bool(casting and casting.repeats)
    contest = Contest(context.ruleset, [Action(bound.caster, swings)], target, remarks)
    return contest, not all(map(TABLE.sees, [target, bound.caster]))


def _is_a_spell(context: Context, text: str) -> bool:
    """A line that reads as an attack is one, since a saved weapon may have a spell's name."""
    if not read_as_cast(context, text):
        return False
    try:
        attack: AttackLine = parse("hypothetical", text, CampaignTable(context, from_bestiary=True))
    except Refusal:
        return True
    return any(each.is_empty for each in attack.swings)


def _sides(line: str) -> tuple[Phrase, Phrase] | None:
    """The words on either side of `vs`, which tell the forms of these commands apart."""
    words = phrase_in(whole(line))
    left = words.before(*spellings("VS"))
    return (left, words[len(left) + 1 :]) if len(left) < len(words) else None


def _names_a_side(context: Context, text: str) -> bool:
    """Whether a line with no `vs` opens with its attacker, or points at a target, as `2d6 lethal on Ogre` does."""
    words = [word.key for word in phrase_in(whole(text)).words]
    named = [word for before, word in pairwise(words) if before in spellings("TOWARDS")]
    named += [word for word in words[:1] if word not in own_macros(context)]
    return any(map(context.names.with_word, named))


def _odds_rule(context: Context, text: str) -> str:
    """`1d20+7 vs 15` is a roll, and `+7 vs Ogre` is an attack."""
    if _is_a_spell(context, text):
        return "cast"
    sides = _sides(text)
    if sides is None:
        return "hypothetical" if text.endswith(" ") or not text or _names_a_side(context, text) else "roll"
    against = [word for word in sides[1].words if word.key not in _BEFORE_A_TARGET]
    is_number = (
        bool(against)
        and against[0].key.lstrip("+-").rstrip(")").isdecimal()
        and not context.names.exactly(sides[1].text)
    )
    is_sheet = any(spellings("STAT").get(word.key) in ("toughness", "fort") for word in sides[1].words)
    return "roll" if is_number and not is_sheet else "hypothetical"


@Command(
    "odds",
    "Work out the exact odds of an attack or a roll",
    _odds_rule,
    (
        "4d6+2 lethal vs Ogre",
        "+4 lethal vs toughness 4 compare",
        "6d6 fire reflex 17 half vs Ogre",
        "4d6kh3",
        "1d20+7 vs 15",
    ),
    "An attack, or some dice",
    suggest=suggest_in_attack,
    offers=offers_in_attack,
    from_bestiary=True,
)
async def odds(context: Context, line: AttackLine | CastLine | RollLine) -> SlowAnswer:
    if isinstance(line, CastLine):
        asked, private = _spell_contest(context, line)
        return _odds_of(asked, private)
    if isinstance(line, RollLine):
        roll, _, character = bind_roll(context, line)
        job = Job(jobs.roll_odds, (roll.expression, roll.options.target), _WORKING)
        return SlowAnswer(job, partial(roll_odds_reply, roll), private=roll.options.secret or not TABLE.sees(character))
    bound, target, private = _hypothetical(context, line, "compare")
    asked = Contest(context.ruleset, bound.settled(context.ruleset), target, bound.remarks)
    if "compare" not in line.switches:
        return _odds_of(asked, private)
    damage = asked.actions[0].swings[0].attack.damage
    if damage is None:
        raise Refusal("Systems are compared by their damage, and that attack has none.")
    charter = context.draft.charter
    names = systems_for(charter.own_rules)
    rulesets = [ruleset_for(name, charter.options, charter.own_rules) for name in names]
    playing = [each for each in rulesets if not any(foreign_word(each, swing.attack) for swing in bound.swings)]
    contests = [Contest(each, bound.settled(each, damage.type or "lethal"), target) for each in playing]
    job = Job(compared_odds, ([(each.ruleset, each.actions) for each in contests], target, charter.system), _WORKING)
    return SlowAnswer(job, partial(comparison_reply, context.ruleset, names, contests), private)


def _odds_of(asked: Contest, private: bool) -> SlowAnswer:
    job = Job(attack_odds, (asked.ruleset, asked.actions, asked.target), _WORKING)
    return SlowAnswer(job, partial(attack_odds_reply, asked), private)


def _count_and_seed(context: Context, settings: Terms, most: int) -> tuple[int | None, int]:
    count, seed = map(dict(settings).get, ("battles", "seed"))
    if count is not None and not 1 <= count <= most:
        raise Refusal(f"I can run from 1 to {most:,} of those.")
    return count, context.dice.roll(1, 999_999)[0] if seed is None else seed


def _simulate_rule(context: Context, text: str) -> str:
    """A fight opens with a name, or a slip for one, where an attack has damage or a weapon."""
    if _is_a_spell(context, text):
        return "cast"
    sides, roster = _sides(text), context.names
    head = (sides[0] if sides else phrase_in(whole(text))).before(",")
    head = head[:-1] if head[1:] and re.fullmatch(r"[x*][0-9]+", head.words[-1].key) else head
    if not head:
        return "hypothetical" if sides else "fight"
    name = Name(head.text, head.quoted)
    if roster.exactly(head.text) or roster.group(name) or roster.members(head.key) or head.key == "me":
        return "fight"
    is_saved = any(
        each.sheet.saved(head.text) or each.sheet.saved(head.text.removesuffix("s")) for each in roster.everyone()
    )
    is_name = head.key[0].isalpha() and (
        roster.candidates(name, from_bestiary=True) or roster.near(name, from_bestiary=True)
    )
    return "fight" if is_name and not is_saved else "hypothetical"


@Command(
    "simulate",
    "Run many battles, or whole fights",
    _simulate_rule,
    (
        "+4 lethal vs toughness 4 battles 100000",
        "+4 lethal hit +4 vs toughness 4 defense +4",
        "Knight, Adept vs Ogre, Goblin x6",
    ),
    "An attack, or two sides",
    suggest=suggest_in_attack,
    offers=offers_in_attack,
    from_bestiary=True,
)
async def simulate(context: Context, line: AttackLine | CastLine | FightLine) -> SlowAnswer:
    if isinstance(line, FightLine):
        return _simulate_fight(context, line)
    if isinstance(line, CastLine):
        contest, private = _spell_contest(context, line, "battles", "seed")
    else:
        bound, target, private = _hypothetical(context, line, "battles", "seed")
        contest = Contest(context.ruleset, bound.settled(context.ruleset), target, bound.remarks)
    if team_bonuses(context.ruleset, contest.swings[0][1]) and isinstance(line, AttackLine):
        exact = Choice("Exact odds", f"/odds {printed(replace(line, settings=()))}")
        raise Refusal("I cannot repeat a team attack, but /odds gives the next one exactly.", choices=[exact])
    count, seed = _count_and_seed(context, line.settings, _MOST_BATTLES)
    job = Job(battles.simulate, (contest.ruleset, contest.actions, contest.target, count, seed), "That simulation")
    return SlowAnswer(job, partial(battles_reply, contest), private, long=True)


def _side(context: Context, entrants: Sequence[Entrant]) -> list[Character]:
    roster, members = context.names, list[Character]()
    roster.check_groups(each.name for each in entrants)
    for name, copies in ((each.name, each.number) for each in entrants):
        if copies is None:
            members += roster.find_several(name, from_bestiary=True, in_fight=True)
            continue
        template = next(reversed(roster.members(name.key)), None) or roster.find(name, from_bestiary=True)
        stem = name.text if template.name[-1].isdigit() else template.name
        members += [
            Character(0, f"{stem} {number + 1}", template.sheet, hidden=template.hidden)
            for number in range(min(copies, limits.TARGETS + 1))
        ]
    if not 1 <= len(members) <= limits.TARGETS:
        raise Refusal(f"Each side has from 1 to {limits.TARGETS} characters.", example="Knight, Adept vs Ogre")
    return members


def _simulate_fight(context: Context, line: FightLine) -> SlowAnswer:
    ruleset = context.ruleset
    first, second = (_side(context, side) for side in line.sides)
    everyone = first + second
    context.permissions.require_sight(everyone)
    if len({each.id for each in everyone if each.id}) < sum(bool(each.id) for each in everyone):
        raise Refusal("A character can be in the fight only once.", example="Knight, Adept vs Ogre")
    if not any(each.sheet.weapons for each in everyone):
        raise Refusal("Nobody in that fight has a saved weapon.", example="/weapon add Knight: longsword 1d8+3 hit +6")
    for side in (first, second):
        if all(has_fallen(ruleset, each) for each in side):
            raise Refusal(f"{side[0].name}'s side has already fallen, so there is no fight.", example="/heal all")
    seen: Counter[str] = Counter()
    for place, each in enumerate(everyone):  # two Ogres from the bestiary still need a line each
        seen[each.name] += 1
        everyone[place] = replace(each, name=f"{each.name} ({seen[each.name]})") if seen[each.name] > 1 else each
    sides = everyone[: len(first)], everyone[len(first) :]
    job = Job(
        fights.simulate, (ruleset, sides, *_count_and_seed(context, line.settings, _MOST_FIGHTS)), "That simulation"
    )
    return SlowAnswer(job, partial(fights_reply, ruleset, sides), not all(map(TABLE.sees, everyone)), long=True)
