"""Words of an attack that would do less than the player expects. Each gets a refusal or a remark."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.game.context import Context
from bot.replies.viewer import TABLE
from bot.rules.actions import Action, foreign_word
from bot.rules.active_conditions import active_conditions
from bot.rules.attacks import Attack
from bot.rules.characters import Character
from bot.rules.effects import Effect
from bot.rules.maneuvers import effects_of, rank_of, used
from bot.rules.pending import AttackAttempt
from bot.rules.ruleset import Ruleset
from bot.rulesets import systems_with
from grammar.lexicon import COMMON_STATS, KNOWN_STATS
from grammar.printer import printed
from grammar.prose import listed
from grammar.refusal import Choice, Refusal
from grammar.rolls import parse_expression
from grammar.syntax import AttackLine, SwingLine
from grammar.text import name_key

_FEATURES = {"avoidance": "a save for half", "infliction": "a save against a condition"}


def _rolls_attack(ruleset: Ruleset, swing: AttackAttempt) -> bool:
    """Whether its opposed check is an attack roll, as a disarm's is."""
    rolled = (each.opposed_by for each in effects_of(ruleset, swing) if isinstance(each, Effect))
    return any(map(ruleset.is_attack_roll, rolled))


def _is_rolled(ruleset: Ruleset, swing: AttackAttempt, skill: str) -> bool:
    """Whether its maneuver is made with that skill, or may be."""
    rolled = [each.opposed_by for each in effects_of(ruleset, swing) if isinstance(each, Effect)]
    parts = (part for each in rolled if each in ruleset.totals for part in ruleset.totals[each].parts)
    return skill.lower() in (*rolled, *(name for part in parts for name in part.split(" or ")))


def check_words_act(ruleset: Ruleset, line: AttackLine, typed: SwingLine, swing: AttackAttempt) -> None:
    """Refuse a word that would change nothing, since the player expects it to."""
    attack, confirms = swing.attack, "confirm" in dict(line.settings)
    if word := foreign_word(ruleset, attack):
        message = f"{attack.name} has {_FEATURES.get(word, word)}, which counts only in {listed(systems_with(word))}"
        raise Refusal(f"{message} campaigns.", example="")
    if confirms and ruleset.attacks.threats != "confirmed":
        message = "Threats are not confirmed in this campaign. The GM can change that."
        raise Refusal(message, example="/campaign rule threats on")
    if swing.routine and (swing.critical or line.gives_roll_to_hit):
        raise Refusal("A routine attack has no die, and no critical.", example="")
    for name, _, maneuver in used(ruleset, typed.maneuvers):
        if (maneuver.helps_against is not None) != (line.foe is not None) and maneuver.alone:
            said = "helps an ally against a foe" if line.foe is None else "takes one target"
            raise Refusal(f"“{name}” {said}.", example="/action Knight: aid Adept against Ogre" * (line.foe is None))
        if typed.name and maneuver.action and not ruleset.typed_damage and not _is_rolled(ruleset, swing, typed.name):
            raise Refusal(f"I do not know what “{typed.name}” does in that {name}.", example="")
        if line.gives_roll_to_hit and not maneuver.aimed:
            raise Refusal(f"“{name}” has no roll to hit. Give its dice in order, as in rolled 12/7.", example="")
        if (typed.hit or typed.adjustments) and not (maneuver.aimed or _rolls_attack(ruleset, swing)):
            raise Refusal(f"“{name}” has no roll to hit, so a bonus to hit would change nothing.", example="")
        if "adds dice" in maneuver.does and not attack.damage:
            raise Refusal(f"“{name}” adds to damage, and this attack has none.", example="")
    idle = ["routine"] * swing.routine + ["confirm"] * confirms + ["The attack die"] * line.gives_roll_to_hit
    if swing.hit is None and typed.maneuvers and not (typed.weapon and "crit" in typed.switches):
        idle += _needing_a_roll(ruleset, typed, swing)
    if swing.hit is None and idle and not _rolls_attack(ruleset, swing):
        message = f"“{idle[0]}” changes the roll to hit, and this attack has none. Give its bonus, as in hit +5."
        raise Refusal(message, example="")


def check_grip(ruleset: Ruleset, line: AttackLine, typed: SwingLine, saved: Attack, attacker: Character) -> None:
    """A saved weapon's damage is a total, so a second hand adds to it only through a maneuver or a buff."""
    if (
        not _changes_grip(ruleset, typed, saved)
        or typed.maneuvers
        or "str" in active_conditions(ruleset, attacker).scores
    ):
        return
    strength = attacker.sheet.ability("str") if TABLE.sees(attacker) else None
    plain = replace(typed, tags=tuple(each for each in typed.tags if each != "two-handed"))
    amounts = (1, 2, 3) if strength is None else filter(None, [max(strength, 0) // 2])
    swings = {f"+{n} damage": replace(typed, added=(parse_expression(f"+{n}"),)) for n in amounts} | {"As saved": plain}
    choices = [_instead(label, line, typed, new) for label, new in swings.items()]
    raise Refusal(f"Two hands add half of the Strength bonus again. Is that in {saved.name}'s damage?", choices=choices)


def check_penalty_once(line: AttackLine, typed: SwingLine, penalty: int) -> None:
    """In `nonlethal -4`, the number most likely says again what the word costs."""
    if penalty in typed.adjustments:
        once = replace(typed, adjustments=tuple(each for each in typed.adjustments if each != penalty))
        plain = tuple(each for each in typed.tags if each != "nonlethal")
        more = replace(typed, tags=plain, adjustments=(*typed.adjustments, penalty))
        choices = [_instead("Count it once", line, typed, once), _instead("It is more", line, typed, more)]
        raise Refusal(f"“nonlethal” has {penalty} to hit in it already. Is that more?", choices=choices)


def _instead(label: str, line: AttackLine, old: SwingLine, new: SwingLine) -> Choice:
    return Choice(label, printed(replace(line, swings=tuple(new if each == old else each for each in line.swings))))


def _changes_grip(ruleset: Ruleset, typed: SwingLine, saved: Attack) -> bool:
    is_new = "two-handed" in typed.tags and "two-handed" not in saved.tags
    return is_new and not typed.added and ruleset.abilities == "scores"


def _needing_a_roll(ruleset: Ruleset, typed: SwingLine, swing: AttackAttempt) -> Iterator[str]:
    """The maneuvers that do nothing to an attack with no roll to hit."""
    saves = {each.stat for each in effects_of(ruleset, swing) if isinstance(each, Effect)}
    opposing = {each.opposed_by for each in effects_of(ruleset, swing) if isinstance(each, Effect)}
    is_unaimed = swing.attack.reach == "perception" or "dodge" in saves
    for name, _ in typed.maneuvers:
        maneuver = ruleset.maneuvers[name]
        changes = {each.to for each in (*maneuver.modifiers, *maneuver.target_modifiers)}
        if not (
            maneuver.miss_percent
            or maneuver.team
            or (maneuver.feet_per_rank and is_unaimed)
            or maneuver.effects
            or changes & {*saves, *opposing, "saves", "toughness"}
            or changes.isdisjoint(["attack", "defense", "attackers"])
            or (("damage" in changes or maneuver.stance) and not is_unaimed)
        ):
            yield name


def remarks_on(context: Context, typed: Sequence[SwingLine], actions: Sequence[Action]) -> list[str]:
    ruleset, attacker, swings, remarks = context.ruleset, actions[0].attacker, actions[0].swings, []
    for swing in typed:
        if attacker and swing.name and not swing.weapon:
            remarks += _unused_weapon(context, attacker, swing)
        saved = attacker.sheet.saved(swing.weapon) if attacker and swing.tags else None
        if isinstance(saved, Attack) and _changes_grip(ruleset, swing, saved):
            remarks.append(
                f"{saved.name} has its saved Strength bonus. For half as much again, add it, as in +2 damage."
            )
        if swing.type and not ruleset.typed_damage:
            remarks.append(f"{ruleset.title} has no damage types, so “{swing.type}” changes nothing.")
    if swings[0].maneuvers:
        remarks += [*_breaches(ruleset, attacker, swings[0]), *_unrolled(ruleset, typed[0], swings[0])]
    for attempt in swings:
        if attempt.attack.multiattack and attempt.hit is None:
            remarks.append("With no roll to hit, Multiattack adds nothing. To roll, give a bonus, as in hit +8.")
        if (damage := attempt.attack.damage) and damage.penetrating and "penetrating" not in ruleset.attacks.features:
            remarks.append(f"“penetrating” plays no part in {ruleset.title}.")
        for effect in attempt.attack.effects if not ruleset.typed_damage else ():
            stat = effect.failure[0].drains if isinstance(effect, Effect) and effect.kind == "weaken" else ""
            if stat and stat not in (*KNOWN_STATS, *COMMON_STATS):
                remarks.append(f"Those points count on a check of “{stat}”. All else is left to the GM.")
    return list(dict.fromkeys(remarks))


def _unrolled(ruleset: Ruleset, typed: SwingLine, swing: AttackAttempt) -> Iterator[str]:
    if swing.hit is None and "autohit" not in typed.switches and swing.attack.reach != "perception":
        for name, _, maneuver in used(ruleset, swing.maneuvers):
            if maneuver.alone and maneuver.aimed:
                yield f"I know no bonus to hit for that {name}, so none was rolled. To roll, add one, as in hit +5."


def _breaches(ruleset: Ruleset, attacker: Character | None, swing: AttackAttempt) -> Iterator[str]:
    """A trade that the rules limit is played as it was typed, with a note."""
    for name, number, each in used(ruleset, swing.maneuvers):
        if not each.usual_most:
            continue
        if attacker and each.usual_most < number and name not in active_conditions(ruleset, attacker).tags:
            yield f"Without its advantage, “{name}” trades at most {each.usual_most}. It is played as typed."
        figures = {"attack": swing.hit, "damage": rank_of(swing.attack) if swing.attack.effects else swing.rank}
        figures |= {stat: attacker.sheet.stats.get(stat) for stat in ("dodge", "parry") if attacker}
        traded = (figures.get(row.to) for row in (*each.modifiers, *each.stance_modifiers))
        if any(figure is not None and number > figure for figure in traded):
            yield f"“{name}” may not take a figure below 0, or more than double it. It is played as typed."


def _unused_weapon(context: Context, attacker: Character, swing: SwingLine) -> list[str]:
    """Where a line that gives its own damage looks as if it added to a saved weapon's."""
    if saved := attacker.sheet.saved(swing.name):
        return [f"The saved {saved.name} was not used, because the damage came first. “{saved.name} +2” adds to it."]
    others = filter(TABLE.sees, context.draft.characters.values()) if str(swing.damage)[0] in "+-" else ()
    if any(each.sheet.saved(swing.name) for each in others):
        return [f"{attacker.name} has no saved {name_key(swing.name)}, so the line's numbers are all of its damage."]
    return []
