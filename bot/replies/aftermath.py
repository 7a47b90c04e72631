"""What follows an attack's rolls: what the outcomes mean, and how everyone now stands."""

from bot.replies.attack_figures import conversion_remark, reach_remark
from bot.replies.attack_result import WORKED_IN_FULL, AttackResult, outcome_label
from bot.replies.characters import brief_state, condition_names, state_lines
from bot.replies.sheets import figures
from bot.replies.text import Line, bold, italic
from bot.replies.viewer import Viewer
from bot.rules.blows import PENDING, Afflicted
from bot.rules.characters import Character, Condition
from bot.rules.figures import stat_title
from bot.rules.ruleset import UNHARMED, Ruleset
from bot.rules.standing import standing
from bot.rules.swings import MISS
from grammar.prose import listed

_MEANINGS = {MISS: "The attack does not connect.", PENDING: "It hits. The owner or the GM rolls with /save."}


def closing_lines(result: AttackResult, viewer: Viewer) -> list[Line]:
    return _meanings(result) + _targets_now(result, viewer) + _attackers_now(result, viewer) + _remarks(result, viewer)


def _meanings(result: AttackResult) -> list[Line]:
    ruleset, strikes = result.ruleset, result.strikes
    outcomes = [
        each
        for each in dict.fromkeys(each.outcome for each in strikes)
        if not strikes[1:] or each not in (MISS, UNHARMED)
    ]
    meanings = {outcome_label(each): (_MEANINGS | ruleset.outcomes).get(each, "") for each in outcomes}
    for step in (step for each in strikes if each.resistance for step in each.resistance.steps):
        if isinstance(step, Afflicted) and step.condition:
            meanings.pop(outcome_label(UNHARMED), None)
            meanings.setdefault(step.condition.name, _effect_meaning(ruleset, step.condition))
    return [[bold(f"{name.capitalize()}."), " ", meaning] for name, meaning in meanings.items() if meaning]


def _effect_meaning(ruleset: Ruleset, condition: Condition) -> str:
    if condition.until == "it fades":
        return "One point returns as each of its turns ends."
    rules = [ruleset.rules.get(ruleset.condition_key(name)) for name in condition.names]
    meaning = " ".join(rule.meaning if rule else "It is only shown, and changes no number." for rule in rules)
    return meaning + " A new check as each of its turns ends can lift it." * bool(
        condition.hold and not condition.rounds
    )


def _targets_now(result: AttackResult, viewer: Viewer) -> list[Line]:
    ruleset, targets = result.ruleset, result.targets
    if len(targets) == 1:
        return state_lines(ruleset, result.cast[targets[0].id], viewer)
    changed = [result.cast[each.id] for each in targets if result.cast[each.id].conditions != each.conditions]
    alike: dict[str, list[str]] = {}
    for character in viewer.known(changed):
        alike.setdefault(brief_state(ruleset, character, viewer), []).append(character.name)
    return [[bold(f"{listed(names, most=20)} now:"), f" {state}"] for state, names in alike.items()]


def _attackers_now(result: AttackResult, viewer: Viewer) -> list[Line]:
    """What attacking has cost them."""
    ruleset, spent = result.ruleset, dict[str, list[Character]]()
    for attacker in result.attackers if result.verb == "Attack" else ():
        after = result.cast[attacker.id]
        gained = condition_names(ruleset, after, viewer, but=standing(ruleset, attacker).gained)
        if gained and all(attacker.id != each.id for each in result.targets):
            spent.setdefault(listed(gained), []).append(after)
    lines: list[Line] = []
    for state, group in spent.items():
        words = "complete the attack, and are" if group[1:] else "completes the attack, and is"
        lines.append([bold(viewer.names(group)), f" {words} now {state}."])
    return lines


def _remarks(result: AttackResult, viewer: Viewer) -> list[Line]:
    ruleset, remarks = result.ruleset, list(result.notices)
    if left_out := viewer.known(result.left_out):
        remarks.append(f"{viewer.names(left_out)} cannot act, and {'do' if left_out[1:] else 'does'} not attack.")
    for creature in result.summoned:
        remarks.append(
            f"{creature.name} was added{' from the bestiary' * bool(creature.sheet.weapons)}: "
            f"{figures(ruleset, creature.sheet)}."
        )
    if not result.preface and all(result.is_open(each.attacker, viewer) for each in result.strikes):
        remarks += [*result.remarks, *conversion_remark(ruleset, {each.swing for each in result.strikes})]
        remarks += [
            text
            for each in result.strikes
            if viewer.sees(each.target)
            for text in reach_remark(ruleset, each.swing, each.attacker, each.target)
        ]
    if result.strikes[WORKED_IN_FULL:]:
        rolls = (
            roll
            for each in result.strikes
            if each.resistance and viewer.sees(each.target)
            for roll in each.resistance.rolls
        )
        remarks += [
            f"A sheet with no {stat_title(roll.check.stat)} counts it as +0." for roll in rolls if roll.check.missing
        ]
    return [[italic(remark)] for remark in dict.fromkeys(remarks)]
