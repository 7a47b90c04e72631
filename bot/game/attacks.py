"""An attack's line, bound to the campaign: its targets, its attackers, and each of their swings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from bot.formats.weapon_lines import attack_of
from bot.game.acting import able_now
from bot.game.bounds import check_attack
from bot.game.context import Context
from bot.game.ranges import at_range
from bot.game.targets import hypothetical_targets, targets_of
from bot.game.vocabulary import possible_holders, usual_attacker
from bot.replies.uses import too_few_uses, unlimited_remarks
from bot.replies.viewer import TABLE
from bot.rules import limits
from bot.rules.actions import Action, foreign_word, full_attack, has_extra_swing, routine_steps, swings_of
from bot.rules.active_conditions import active_conditions
from bot.rules.attacks import Attack, DamageType, Routine, reach_of
from bot.rules.characters import Character
from bot.rules.damage import damage_type, needs_type, with_type
from bot.rules.effects import Effect
from bot.rules.maneuvers import PLAIN_DICE, effects_of, rank_of, used
from bot.rules.matchups import forbidden, unmet_need
from bot.rules.naming import stem_of
from bot.rules.pending import AttackAttempt
from bot.rules.rollers import Entered
from bot.rules.ruleset import Ruleset
from bot.rules.stats import bare_bonus
from bot.rules.teams import team_bonuses, team_fault
from bot.rules.uses import lacking
from bot.rulesets import systems_with
from grammar.printer import printed
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal
from grammar.rolls import parse_expression
from grammar.syntax import AttackLine, Name, Names, SwingLine
from grammar.text import name_key, typeable

_FEATURES = {"avoidance": "a save for half", "infliction": "a save against a condition"}
_CHOICES = 10


@dataclass(slots=True)
class BoundAttack:
    line: AttackLine  # as it was understood, with its names and weapons in full
    actions: list[Action]  # with their damage types still open; `settled` decides them
    targets: list[Character]
    entered: Entered
    left_out: list[Character]  # of a group of attackers
    remarks: list[str]

    @property
    def attackers(self) -> list[Character]:
        return [action.attacker for action in self.actions if action.attacker]

    @property
    def swings(self) -> list[AttackAttempt]:
        return [swing for action in self.actions for swing in action.swings]

    def allow(self, command: str, *allowed: str) -> None:
        line = self.line
        for word in {*line.switches, *dict(line.settings)}.difference(("total", "confirm", "anyway", *allowed)):
            settings = tuple(each for each in line.settings if each[0] != word)
            choice = Choice("Leave it out", printed(replace(line, switches=line.switches - {word}, settings=settings)))
            raise Refusal(f"“{word}” has no meaning in /{command}.", choices=[choice])

    def settled(self, ruleset: Ruleset, fallback: DamageType | None = None) -> list[Action]:
        if fallback is None and any(needs_type(ruleset, swing.attack) for swing in self.swings):
            raise Refusal("Is that damage stun or lethal?", choices=map(self._typed, ("stun", "lethal")))
        return [
            action._replace(swings=tuple([_with_type(ruleset, each, fallback) for each in action.swings]))
            for action in self.actions
        ]

    def _typed(self, kind: str) -> Choice:
        is_alone = not self.line.swings[1:]
        swings = (
            each
            if each.type or (not is_alone and len({"stun", "lethal"} & {*each.tags}) == 1)
            else replace(each, type=kind)
            for each in self.line.swings
        )
        return Choice(kind.title(), printed(replace(self.line, swings=tuple(swings))))


def _with_type(ruleset: Ruleset, swing: AttackAttempt, fallback: DamageType | None) -> AttackAttempt:
    attack = with_type(ruleset, swing.attack, fallback)
    return swing if attack is swing.attack else replace(swing, attack=attack)


def bind_attack(context: Context, line: AttackLine, *, hypothetical: bool = False) -> BoundAttack:
    """A `hypothetical` attack is only asked about, so its target may be bare stats and its attacker anyone's."""
    targets = (hypothetical_targets if hypothetical else targets_of)(context, line)
    attackers, left_out = _named_attackers(context, line, hypothetical=hypothetical)
    attackers = attackers or _unnamed_attacker(context, line, targets, hypothetical=hypothetical)
    swings = tuple(
        [_with_weapon(context.ruleset, line, each, attackers) if each.is_empty else each for each in line.swings]
    )
    actions = [Action(attacker, _swings(context, line, swings, attacker)) for attacker in attackers]
    actions = actions or [Action(None, _swings(context, line, swings, None))]
    targets = _sparing_its_user(context.ruleset, actions, targets)
    results = sum(len(action.swings) for action in actions) * len(targets)
    if results > limits.RESULTS:
        raise Refusal(f"One command can resolve at most {limits.RESULTS} swings at targets.")
    context.weigh(results)
    _check_allowed(context.ruleset, line, actions, targets)
    if not hypothetical:
        _check_uses(context, line, actions)
    settings = dict(line.settings)
    if not 1 <= settings.get("confirm", 1) <= 20:
        raise Refusal("“confirm” takes the face of a d20, from 1 to 20.")
    entered = Entered(line.face, settings.get("confirm"), line.faces, settings.get("total"))
    first = actions[0].swings[0]
    if (
        line.faces
        and not line.face
        and any(each.helps_against for _, _, each in used(context.ruleset, first.maneuvers))
    ):
        entered = entered._replace(hit=line.faces[0], faces=line.faces[1:])  # its only die is the attack's
    if team_bonuses(context.ruleset, first):
        members = [(action.attacker, swing) for action in actions for swing in action.swings]
        if fault := "I have no odds for a team attack." if hypothetical else team_fault(members, len(targets)):
            raise Refusal(fault, example="")
    by, versus = _in_full(context, line.attackers, attackers), _in_full(context, line.targets, targets)
    understood = replace(line, swings=swings, attackers=by, targets=versus if line.targets else ())
    remarks = _remarks(context, swings, actions)
    remarks += unlimited_remarks(each.attack for each in actions[0].swings) if hypothetical else []
    return BoundAttack(understood, actions, targets, entered, left_out, remarks)


def _sparing_its_user(ruleset: Ruleset, actions: Sequence[Action], targets: list[Character]) -> list[Character]:
    """A close area starts at its user, and so never affects it."""
    (user, (swing, *_)), *others = actions
    is_close_area = any(each.kind == "area" for each in swing.attack.effects) and reach_of(swing.attack) != "ranged"
    is_selective = targets[1:] and any(each.spares_user for _, _, each in used(ruleset, swing.maneuvers))
    if user is None or others or not (is_close_area or is_selective):
        return targets
    if spared := [each for each in targets if each.id != user.id or not user.id]:
        return spared
    raise Refusal("A close area never affects its user. Add “ranged” if it is not one.", example="")


def _check_allowed(ruleset: Ruleset, line: AttackLine, actions: Sequence[Action], targets: Sequence[Character]) -> None:
    for action in actions:
        if reason := next(filter(None, (unmet_need(ruleset, each, action.attacker) for each in action.swings)), ""):
            raise Refusal(reason, example="")
        if "anyway" not in line.switches and (reason := forbidden(ruleset, action.swings, action.attacker, targets)):
            choice = Choice("Anyway", printed(replace(line, switches=line.switches | {"anyway"})))
            raise Refusal(f"{reason} The GM can overrule that with “anyway”.", example="", choices=[choice])


def _check_uses(context: Context, line: AttackLine, actions: Sequence[Action]) -> None:
    for attacker, swings in () if "anyway" in line.switches else actions:
        if attacker and (weapon := lacking(attacker, (each.attack for each in swings))):
            context.permissions.require_sight([attacker])
            choice = Choice("Anyway", printed(replace(line, switches=line.switches | {"anyway"})))
            message = f"{too_few_uses(weapon, attacker)} The GM can overrule that with “anyway”."
            raise Refusal(message, example="", choices=[choice])


def _named(character: Character, *, exactly: bool = False) -> Name:
    return Name(character.name, exactly or typeable(character.name) != character.name)


def _in_full(context: Context, names: Names, found: Sequence[Character]) -> Names:
    """A group keeps the name that it was given."""
    if any(context.names.group(name) is not None for name in names):
        return names
    return tuple([_named(each, exactly=not each.id and any(name.quoted for name in names)) for each in found])


def _named_attackers(
    context: Context, line: AttackLine, *, hypothetical: bool
) -> tuple[list[Character], list[Character]]:
    """Those whom the line names, and those of a group who are left out because they cannot act."""
    if not line.attackers:
        return [], []
    roster = context.names
    attackers = roster.find_list(line.attackers, from_bestiary=True, in_fight=True)
    if hypothetical:
        context.permissions.require_sight(attackers)
    else:
        context.permissions.require_control(attackers, "attack with it")
    if len(attackers) > limits.TARGETS:
        raise Refusal(f"An attack can have at most {limits.TARGETS} attackers.")
    if not hypothetical:
        attackers = [each if each.id else context.draft.add(each) for each in attackers]
    if "anyway" in line.switches or all(roster.group(name) is None for name in line.attackers):
        return attackers, []
    able = [each for each in attackers if not active_conditions(context.ruleset, each).idle] or attackers
    return able, [each for each in attackers if each not in able]


def _unnamed_attacker(
    context: Context, line: AttackLine, targets: Sequence[Character], *, hypothetical: bool
) -> list[Character]:
    """The caller's own character. Or else a saved weapon's only holder, or whichever of its holders is up."""
    if own := usual_attacker(context, targets, is_question=hypothetical):
        return [own]
    wanted = [each.weapon for each in line.swings if each.weapon]
    if not wanted and any(each.is_contest for each in line.swings):
        up = [each for each in able_now(context) if each not in targets and context.permissions.controls(each)]
        return [] if up[1:] else up
    if not wanted and not any(each.is_empty for each in line.swings):
        return []
    fight, everyone = context.draft.encounter, possible_holders(context, (), is_question=hypothetical)
    armed = [each for each in everyone if all(map(each.sheet.saved, wanted))]
    holders = [each for each in armed if each not in targets] or (armed if wanted else [])
    up = [each for each in holders if fight and each.id in fight.acting]
    found = up or (holders if wanted else [])
    if found[1:]:
        stems = {stem_of(each.name) for each in found}
        able = [each for each in found if not active_conditions(context.ruleset, each).idle] or found
        names = [Name(f"all {stem}") for stem in stems if len(stems) == 1] + list(map(_named, able[: _CHOICES - 1]))
        choices = [Choice(name.text, printed(replace(line, attackers=(name,)))) for name in names]
        why = "each have that weapon" if wanted else "share this turn"
        raise Refusal(f"{listed(each.name for each in found)} {why}. Who attacks?", choices=choices)
    if wanted and not found:
        raise Refusal(f"Nobody has all of {listed(dict.fromkeys(wanted))}. Name the attacker with by.")
    context.names.named_the_unseen |= not all(map(TABLE.knows, found))
    return found


def _with_weapon(ruleset: Ruleset, line: AttackLine, swing: SwingLine, attackers: Sequence[Character]) -> SwingLine:
    """A line with no damage in it means the attacker's only weapon."""
    is_a_slam = any(each.recoil_percent for _, _, each in used(ruleset, swing.maneuvers))
    if attackers and (is_a_slam or ("unarmed" in swing.tags and swing.name)):
        return _unarmed(ruleset, swing, attackers)
    if not attackers or not attackers[0].sheet.weapons:
        raise Refusal("Give the damage: dice, a bonus such as +6, or a saved weapon.")
    sheet = attackers[0].sheet
    if "full" in swing.switches and sheet.saved("full"):
        return replace(swing, weapon="full", switches=swing.switches - {"full"})
    if len(sheet.weapons) == 1:
        return replace(swing, weapon=sheet.weapons[0].name)
    saved = [each.name for each in sheet.arsenal]
    choices = [Choice(name, printed(replace(line, swings=(replace(swing, weapon=name),)))) for name in saved[:_CHOICES]]
    raise Refusal(f"With which weapon: {listed(saved, 'or')}?", choices=choices)


def _unarmed(ruleset: Ruleset, swing: SwingLine, attackers: Sequence[Character]) -> SwingLine:
    """A punch or a slam with no damage of its own is the saved unarmed attack, or else Strength."""
    sheet = attackers[0].sheet
    if saved := next((each for each in sheet.weapons if "unarmed" in each.tags), None):
        return replace(swing, weapon=saved.name, name="")
    strength = sheet.ability("str")
    if strength is None or any(each.sheet.stats != sheet.stats for each in attackers):
        raise Refusal("Give the damage, or use one attacker whose sheet has Strength.", example="")
    bonus = sheet.stats.get("close combat unarmed", bare_bonus(ruleset, sheet, "close") or 0)
    hit = swing.hit or (bonus,) * ("autohit" not in swing.switches)
    return replace(swing, damage=parse_expression(f"{strength:+}"), hit=hit)


def _swings(
    context: Context, line: AttackLine, typed: Sequence[SwingLine], attacker: Character | None
) -> tuple[AttackAttempt, ...]:
    swings, is_full, last = list[AttackAttempt](), False, 0
    for each in typed:
        saved = attacker.sheet.saved(each.weapon) if attacker and each.weapon else None
        if attacker and each.weapon and not saved:
            raise Refusal(f"{attacker.name} has no saved weapon called {cited(each.weapon)}.", example="")
        steps: Sequence[tuple[Attack | None, int, bool]] = (
            routine_steps(attacker, saved)
            if attacker and isinstance(saved, Routine)
            else [(saved if isinstance(saved, Attack) else None, 1, "full" in each.switches)]
        )
        if has_extra_swing(context.ruleset, attacker):  # then even a weapon with one bonus has a full attack
            is_full |= "full" in each.switches or isinstance(saved, Routine) or bool(each.hit[1:])
            each = replace(each, switches=each.switches - {"full"})
        made = [
            swing
            for base, count, full in steps
            for swing in _one_weapon(context, line, each, base, attacker, full) * count
        ]
        if not 1 <= len(made) * each.count <= limits.SWINGS - len(swings):
            raise Refusal(f"An attacker makes from 1 to {limits.SWINGS} swings in one action.")
        last = len(swings)
        swings += made * each.count
    if any(each.pairs for _, _, each in used(context.ruleset, swings[0].maneuvers)):
        swings = _paired(swings, 1 if len(swings) == 2 else last if len(typed) == 2 else 0)
    return full_attack(context.ruleset, attacker, swings) if is_full else tuple(swings)


def _paired(swings: Sequence[AttackAttempt], off_hand: int) -> list[AttackAttempt]:
    """`off_hand` is the place of that hand's first swing."""
    if not off_hand:
        raise Refusal("Name two weapons, with “and” between them. The second is the off hand.", example="")
    light = ["light off hand"] * ("light" in swings[off_hand].attack.tags)
    tags = ([*light, *["off hand"] * (place >= off_hand)] for place in range(len(swings)))
    return [
        replace(each, attack=replace(each.attack, tags=(*each.attack.tags, *more)))
        for each, more in zip(swings, tags, strict=True)
    ]


def _takes_a_rank(ruleset: Ruleset, typed: SwingLine) -> bool:
    return any(ruleset.effects[key].rank_from for _, _, each in used(ruleset, typed.maneuvers) for key in each.effects)


def _as_contest(ruleset: Ruleset, typed: SwingLine, attack: Attack, attacker: Character | None) -> Attack:
    """A weapon lends a maneuver its bonus to hit and its hands, and none of its damage."""
    takes_a_rank = _takes_a_rank(ruleset, typed)
    if ((typed.damage or typed.added) and not takes_a_rank) or typed.calls or typed.type:
        name = next(name for name, _, each in used(ruleset, typed.maneuvers) if each.alone)
        raise Refusal(f"“{name}” deals no damage. Make that an attack of its own.", example="")
    for name, _, each in used(ruleset, typed.maneuvers):
        if not attack.effects and any(ruleset.effects[key].rank_from == "rank" for key in each.effects):
            raise Refusal(f"Give its rank, as in {name} 8.", example="")
        attack = replace(attack, reach="ranged") if "ranged" in each.tags and not attack.reach else attack
    is_bare = attacker and attack.reach != "perception" and not attack.hit and "autohit" not in typed.switches
    is_bare = is_bare and all(each.aimed for _, _, each in used(ruleset, typed.maneuvers))
    bonus = bare_bonus(ruleset, attacker.sheet, reach_of(attack) or "close") if attacker and is_bare else None
    return replace(attack, effects=(), hit=attack.hit if bonus is None else (bonus,), reach=reach_of(attack) or "close")


def _one_weapon(
    context: Context, line: AttackLine, typed: SwingLine, saved: Attack | None, attacker: Character | None, full: bool
) -> list[AttackAttempt]:
    ruleset, adjustments = context.ruleset, list(typed.adjustments)
    attack = attack_of(ruleset, typed, saved, context.mean)
    attack = at_range(ruleset, attack, typed.feet)
    if saved and any(each.alone for _, _, each in used(ruleset, saved.maneuvers)):
        typed = replace(typed, is_contest=True, maneuvers=attack.maneuvers)
    rank = rank_of(attack) if attack.effects and _takes_a_rank(ruleset, typed) else None
    attack = _as_contest(ruleset, typed, attack, attacker) if typed.is_contest else attack
    if adjustments and not attack.hit:
        attack = replace(attack, hit=(adjustments.pop(0),))
    if full and not attack.hit[1:] and "full" in typed.switches:
        once = tuple(replace(each, switches=each.switches - {"full"}) for each in line.swings)
        message = "A full attack needs several bonuses, as in hit +11/+6, or a routine called full. This has one swing."
        raise Refusal(message, choices=[Choice("One swing", printed(replace(line, swings=once)))])
    if typed.dice and not PLAIN_DICE.fullmatch(typed.dice):
        raise Refusal("A sneak attack adds plain dice, such as 3d6. Give anything else as damage.", example="")
    check_attack(replace(attack, effects=effects_of(ruleset, swings_of(attack)[0])) if typed.is_contest else attack)
    swings = swings_of(attack, full=full or bool(typed.hit[1:]))
    terms = tuple(("to hit", value) for value in adjustments)
    if "nonlethal" in typed.tags and saved and damage_type(ruleset, saved) == "lethal" and ruleset.attacks.nonlethal:
        terms += (("nonlethal", ruleset.attacks.nonlethal),)
    if terms or typed.switches or typed.save or attack.maneuvers:
        circumstances = {
            "adjustments": terms,
            "critical": "crit" in typed.switches
            or any(each.critical for _, _, each in used(ruleset, attack.maneuvers)),
            "routine": "routine" in typed.switches,
            "save": typed.save,
            "dice": typed.dice,
            "rank": rank,
            "foe": context.names.find(line.foe).id if line.foe else None,
        }
        swings = [replace(each, **cast(Any, circumstances)) for each in swings]
    _check_acts(context.ruleset, line, typed, swings[0])
    return swings


def _rolls_attack(ruleset: Ruleset, swing: AttackAttempt) -> bool:
    """Whether its opposed check is an attack roll, as a disarm's is."""
    rolled = (each.opposed_by for each in effects_of(ruleset, swing) if isinstance(each, Effect))
    return any("attack" in ruleset.totals[stat].parts for stat in rolled if stat in ruleset.totals)


def _check_acts(ruleset: Ruleset, line: AttackLine, typed: SwingLine, swing: AttackAttempt) -> None:
    """Refuse a word that would change nothing, since the player expects it to."""
    attack, confirms = swing.attack, any(name == "confirm" for name, _ in line.settings)
    if word := foreign_word(ruleset, attack):
        message = f"{attack.name} has {_FEATURES.get(word, word)}, which counts only in {listed(systems_with(word))}"
        raise Refusal(f"{message} campaigns.", example="")
    if confirms and ruleset.attacks.threats != "confirmed":
        message = "Threats are not confirmed in this campaign. The GM can change that."
        raise Refusal(message, example="/campaign rule threats on")
    if swing.routine and (swing.critical or line.face):
        raise Refusal("A routine attack has no die, and no critical.", example="")
    for name, _, maneuver in used(ruleset, typed.maneuvers):
        if (maneuver.helps_against is not None) != (line.foe is not None) and maneuver.alone:
            said = "helps an ally against a foe" if line.foe is None else "takes one target"
            raise Refusal(f"“{name}” {said}.", example="/action Knight: aid Adept against Ogre" * (line.foe is None))
        if line.face and not maneuver.aimed:
            raise Refusal(f"“{name}” has no roll to hit. Give its dice in order, as in rolled 12/7.", example="")
        if (typed.hit or typed.adjustments) and not (maneuver.aimed or _rolls_attack(ruleset, swing)):
            raise Refusal(f"“{name}” has no roll to hit, so a bonus to hit would change nothing.", example="")
        if maneuver.dice and not attack.damage:
            raise Refusal(f"“{name}” adds to damage, and this attack has none.", example="")
    if swing.hit is not None or _rolls_attack(ruleset, swing):
        return
    idle = ["routine"] * swing.routine + ["confirm"] * confirms + ["The attack die"] * bool(line.face)
    saves = {each.stat for each in effects_of(ruleset, swing) if isinstance(each, Effect)}
    opposing = {each.opposed_by for each in effects_of(ruleset, swing) if isinstance(each, Effect)}
    is_unaimed = attack.reach == "perception" or "dodge" in saves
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
            idle.append(name)
    if idle:
        message = f"“{idle[0]}” changes the roll to hit, and this attack has none. Give its bonus, as in hit +5."
        raise Refusal(message, example="")


def _remarks(context: Context, typed: Sequence[SwingLine], actions: Sequence[Action]) -> list[str]:
    ruleset, attacker, swings, remarks = context.ruleset, actions[0].attacker, actions[0].swings, []
    for swing in typed:
        if attacker and swing.name and not swing.weapon:
            remarks += _unused_weapon(context, attacker, swing)
        if swing.type and not ruleset.typed_damage:
            remarks.append(f"{ruleset.name} has no damage types, so “{swing.type}” changes nothing.")
    remarks += _breaches(ruleset, attacker, swings[0])
    if any(swing.attack.multiattack and swing.hit is None for swing in swings):
        remarks.append("With no roll to hit, Multiattack adds nothing. To roll, give a bonus, as in hit +8.")
    damages = (swing.attack.damage for swing in swings)
    if "penetrating" not in ruleset.attacks.features and any(damage and damage.penetrating for damage in damages):
        remarks.append(f"“penetrating” plays no part in {ruleset.name}.")
    return list(dict.fromkeys(remarks))


def _breaches(ruleset: Ruleset, attacker: Character | None, swing: AttackAttempt) -> Iterator[str]:
    """A trade that the rules limit is played as it was typed, with a note."""
    has = active_conditions(ruleset, attacker).tags if attacker else ()
    figures = {"attack": swing.hit, "damage": rank_of(swing.attack)}
    figures |= {stat: attacker.sheet.stats.get(stat) for stat in ("dodge", "parry") if attacker}
    for name, number, each in used(ruleset, swing.maneuvers):
        if attacker and 0 < each.usual_most < number and name not in has:
            yield f"Without its advantage, “{name}” trades at most {each.usual_most}. It is played as typed."
        traded = (figures.get(row.to) for row in (*each.modifiers, *each.stance_modifiers) if each.usual_most)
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
