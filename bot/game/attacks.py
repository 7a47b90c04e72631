"""An attack's line, bound to the campaign: its targets, its attackers, and each of their swings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product, repeat

from bot.game.acting import able_now
from bot.game.context import Context
from bot.game.figures_given import with_figure
from bot.game.idle_words import remarks_on
from bot.game.names import name_of
from bot.game.swings import attempts_of, with_weapon
from bot.game.targets import hypothetical_targets, targets_of
from bot.game.vocabulary import possible_holders, usual_attacker
from bot.replies.uses import too_few_uses, unlimited_remarks
from bot.replies.viewer import TABLE
from bot.rules import limits
from bot.rules.actions import Action
from bot.rules.active_conditions import active_conditions
from bot.rules.attacks import DamageType, reach_of
from bot.rules.characters import Character
from bot.rules.damage import needs_type, with_type
from bot.rules.maneuvers import doing, used
from bot.rules.matchups import forbidden, unmet_need
from bot.rules.naming import stem_of
from bot.rules.pending import AttackAttempt
from bot.rules.rollers import Entered
from bot.rules.ruleset import Ruleset
from bot.rules.teams import team_bonuses, team_fault
from bot.rules.uses import lacking
from grammar.printer import printed
from grammar.prose import listed
from grammar.refusal import Choice, Refusal
from grammar.syntax import AttackLine, CastLine, Name, Names
from grammar.text import name_key
from grammar.values import changed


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
    ruleset = context.ruleset
    line = _one_each(ruleset, line, attackers) if attackers[1:] else line
    swings = line.swings
    if swings[0].is_empty:  # which only a lone swing can be
        swings = (with_weapon(ruleset, line, swings[0], attackers),)
    shares = iter([(each,) for each in swings]) if line.paired else repeat(swings)
    actions = [Action(each, attempts_of(context, line, next(shares), each)) for each in attackers or (None,)]
    if line.theirs or line.given or not actions[0].swings[0].attack.effects:
        actions = [
            Action(who, tuple(with_figure(context, line, each, targets[0]) for each in made)) for who, made in actions
        ]
    targets = _sparing_its_user(ruleset, actions, targets)
    results = sum([len(action.swings) for action in actions]) * len(targets)
    if results > limits.RESULTS:
        raise Refusal(f"One command can resolve at most {limits.RESULTS} swings at targets.")
    context.weigh(results)
    for action in actions:
        _check_allowed(ruleset, line, action, targets)
        if not hypothetical:
            _check_uses(context, line, action)
    first = actions[0].swings[0]
    entered = entered_dice(ruleset, line, first)
    if first.maneuvers and team_bonuses(ruleset, first):
        members = [(action.attacker, swing) for action in actions for swing in action.swings]
        if fault := team_fault(ruleset, members, len(targets)):
            raise Refusal(fault, example="")
    by, versus = _in_full(context, line.attackers, attackers), line.targets and _in_full(context, line.targets, targets)
    if (swings, by, versus) != (line.swings, line.attackers, line.targets):
        line = changed(line, swings=swings, attackers=by, targets=versus)
    remarks = remarks_on(context, swings, actions)
    remarks += unlimited_remarks(each.attack for each in actions[0].swings) if hypothetical else []
    return BoundAttack(line, actions, targets, entered, left_out, remarks)


def entered_dice(ruleset: Ruleset, line: AttackLine | CastLine, first: AttackAttempt) -> Entered:
    """Those that were rolled at the table."""
    settings, face, faces = dict(line.settings), line.face, line.faces
    maneuvers, hit_total = used(ruleset, first.maneuvers), line.hit_total if isinstance(line, AttackLine) else None
    if faces and not face and any(each.helps_against for _, _, each in maneuvers):
        face, faces = faces[0], faces[1:]  # its only die is the attack's
    is_left_to_roll = first.hit is not None and not (face or hit_total)
    if line.may_be_own_die and is_left_to_roll and not any(each.alone for _, _, each in maneuvers):
        _ask_whose_roll(line, settings.get("total"))
    return Entered(face, settings.get("confirm"), faces, settings.get("total"), hit_total)


def _ask_whose_roll(line: AttackLine | CastLine, total: int | None) -> None:
    number, choices = line.faces[0] if len(line.faces) == 1 else total, [Choice("After the hit", printed(line))]
    if len(line.faces) == 1:
        choices.insert(0, Choice("To hit", printed(replace(line, face=number, faces=()))))
    elif total and isinstance(line, AttackLine):
        others = tuple(each for each in line.settings if each[0] != "total")
        choices.insert(0, Choice("To hit", printed(replace(line, hit_total=total, settings=others))))
    if number:
        raise Refusal(f"Was {number} the roll to hit, or the roll that decides what the hit does?", choices=choices)


def _one_each(ruleset: Ruleset, line: AttackLine, attackers: Sequence[Character]) -> AttackLine:
    """In a team that has different weapons, and names none, each uses one of its own."""
    if line.paired and len(line.swings) != len(attackers):
        raise Refusal("Name one attacker for each swing.", example="")
    swing, arsenals = line.swings[0], [[weapon.name for weapon in each.sheet.weapons] for each in attackers]
    is_a_team = any(each.team for _, _, each in used(ruleset, swing.maneuvers))
    if not (is_a_team and swing.is_empty and all(arsenals)) or all(each == arsenals[0] for each in arsenals):
        return line
    named = replace(line, attackers=tuple(map(name_of, attackers)), paired=True)
    options = {
        listed(names): replace(named, swings=tuple(replace(swing, weapon=name) for name in names))
        for names in islice(product(*arsenals), limits.CHOICES)
    }
    if len(options) > 1:
        choices = [Choice(label, printed(each)) for label, each in options.items()]
        raise Refusal(
            "With which weapons?", example="team attack ray by Lynx and punch by Titan vs Ogre", choices=choices
        )
    return options.popitem()[1]


def _sparing_its_user(ruleset: Ruleset, actions: Sequence[Action], targets: list[Character]) -> list[Character]:
    """A close area starts at its user, and so never affects it."""
    user, swing = actions[0].attacker, actions[0].swings[0]
    if user is None or actions[1:] or (user.id not in [each.id for each in targets]):
        return targets
    is_close_area = any(each.kind == "area" for each in swing.attack.effects) and reach_of(swing.attack) != "ranged"
    is_selective = targets[1:] and doing(ruleset, swing.maneuvers, "spares its user")
    if not (is_close_area or is_selective):
        return targets
    if spared := [each for each in targets if each.id != user.id or not user.id]:
        return spared
    raise Refusal("A close area never affects its user. Add “ranged” if it is not one.", example="")


def _check_allowed(ruleset: Ruleset, line: AttackLine, action: Action, targets: Sequence[Character]) -> None:
    for swing in action.swings:
        if swing.maneuvers and (reason := unmet_need(ruleset, swing, action.attacker)):
            raise Refusal(reason, example="")
    if "anyway" not in line.switches and (reason := forbidden(ruleset, action.swings, action.attacker, targets)):
        raise _unless_overruled(line, reason)


def _check_uses(context: Context, line: AttackLine, action: Action) -> None:
    attacker, limited = action.attacker, [each.attack for each in action.swings if each.attack.uses]
    if attacker and limited and "anyway" not in line.switches and (weapon := lacking(attacker, limited)):
        context.permissions.require_sight([attacker])
        raise _unless_overruled(line, too_few_uses(weapon, attacker))


def _unless_overruled(line: AttackLine, reason: str) -> Refusal:
    choice = Choice("Anyway", printed(replace(line, switches=line.switches | {"anyway"})))
    return Refusal(f"{reason} The GM can overrule that with “anyway”.", example="", choices=[choice])


def _in_full(context: Context, names: Names, found: Sequence[Character]) -> Names:
    """A group keeps the name that it was given."""
    for name in names:
        if context.names.group(name) is not None:
            return names
    return tuple([name_of(each, exactly=not each.id and any(name.quoted for name in names)) for each in found])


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
    if not attackers[1:] or "anyway" in line.switches or all(roster.group(name) is None for name in line.attackers):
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
    if not wanted and line.swings[0].is_contest:
        up = [each for each in able_now(context) if each not in targets and context.permissions.controls(each)]
        return [] if up[1:] else up
    if not wanted and not line.swings[0].is_empty:
        return []
    fight, struck = context.draft.encounter, [each.id for each in targets]
    armed: Iterable[Character] = context.draft.characters.values()
    for key in map(name_key, wanted):
        armed = [each for each in armed if key in each.sheet.by_key]
    armed = possible_holders(context, armed, is_question=hypothetical)
    holders = [each for each in armed if each.id not in struck] or (armed if wanted else [])
    up = [each for each in holders if fight and each.id in fight.acting]
    found = up or (holders if wanted else [])
    if found[1:]:
        stems = {stem_of(each.name) for each in found}
        able = [each for each in found if not active_conditions(context.ruleset, each).idle] or found
        names = [Name(f"all {stem}") for stem in stems if len(stems) == 1] + list(
            map(name_of, able[: limits.CHOICES - 1])
        )
        choices = [Choice(name.text, printed(replace(line, attackers=(name,)))) for name in names]
        why = "each have that weapon" if wanted else "share this turn"
        raise Refusal(
            f"{listed(each.name for each in (able if able[1:] else found))} {why}. Who attacks?", choices=choices
        )
    if wanted and not found:
        raise Refusal(f"Nobody has all of {listed(dict.fromkeys(wanted))}. Name the attacker with by.")
    context.names.named_the_unseen |= not all(map(TABLE.knows, found))
    return found
