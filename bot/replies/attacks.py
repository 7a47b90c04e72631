"""The reply to an attack: its result, its working, what the outcomes mean, and what else came of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.replies import markdown
from bot.replies.action_result import WORKED_IN_FULL, ActionResult, attack_data, outcome_label
from bot.replies.characters import condition_names, state_line, state_parts
from bot.replies.reply import File, Reply, Tone
from bot.replies.sheets import figures, left_out_words
from bot.replies.text import Line, agreeing, bold, clipped, italic, small
from bot.replies.uses import uses_sentence
from bot.replies.verdicts import Verdicts, result_words
from bot.replies.viewer import Viewer
from bot.replies.weapons import attack_figures, conversion_remark, reach_remark, touch_remark
from bot.replies.working import missing_remark
from bot.rules.active_conditions import active_conditions, has_fallen
from bot.rules.attempts import OWN_BONUS, AttackResult
from bot.rules.characters import Character, Condition
from bot.rules.checks import DEGREE, stat_check
from bot.rules.conditions import cancelled_by
from bot.rules.effects import Effect
from bot.rules.hits import AFFECTED, PENDING, EffectStep
from bot.rules.maneuvers import used
from bot.rules.pending import AttackAttempt, Hit
from bot.rules.recovery import mended_by
from bot.rules.ruleset import UNHARMED, Ruleset
from grammar.prose import listed


def attack_reply(result: ActionResult, viewer: Viewer) -> Reply:
    strikes, verdicts = result.strikes, Verdicts(result, viewer)
    if strikes[1:]:
        deciding, rolls = list[Line](), _rolls(result, viewer)
    else:
        deciding, rolls = result.working(strikes[0], viewer, names_rollers=True).split()
    lines, declared = deciding + verdicts.lines(), _figures(result, viewer) if result.is_declared else []
    lines[:0] = result.preface(viewer) if result.preface else []
    working, explained = declared + rolls, meanings(result)
    if len(explained) == 1 and not strikes[1:] and result_words(strikes[0]) in explained:
        lines[:0] = map(small, explained.values())  # right under the title, it needs no label
    else:
        working += [[bold(f"{name.capitalize()}."), f" {meaning}"] for name, meaning in explained.items()]
    lines += attackers_now(result, viewer) + notices(result, viewer) + [small(italic(result.note))] * bool(result.note)
    data = attack_data(result.ruleset, strikes, declared=result.is_declared) if viewer.is_gm else {}
    title, summary = verdicts.titles()
    reply = Reply(title, lines, _tone(result, verdicts), data, working + remarks(result, viewer))
    if strikes[WORKED_IN_FULL:] and markdown.pages(reply.lines, reply.working, markdown.title(reply.title))[2:]:
        reply.file = File("working.txt", reply.text.encode())
        reply.working = [*declared, ["Every roll is in the file."]]
    note = f" ({clipped(result.note, 80)})" if result.note else ""
    reply.summary = "Reroll: " * (result.verb == "Reroll") + summary + note
    return reply


def _figures(result: ActionResult, viewer: Viewer) -> list[Line]:
    """Those of each kind of swing, under its name."""
    shown = [each for each in result.strikes if result.is_open(_source(result, each), viewer)]
    kinds = list({each.attempt.attack: each for each in reversed(shown)}.values())[::-1] if shown[1:] else shown
    lines: list[Line] = []
    for each in [each for each in kinds if not _is_only_a_buff(each)][:6]:
        name = "" if each.hit.casting else each.attempt.attack.description
        first, *others = attack_figures(result.ruleset, _as_it_counted(each, shown, viewer), each.attacker) or [[]]
        lines += filter(None, [[f"With {name}. ", *first] if name else first, *others])
    if not shown and (damage := result.strikes[0].hit.damage) and damage.type:
        lines.append([f"Damage: {damage.type}"])
    return lines


def _source(result: ActionResult, strike: AttackResult) -> Character | None:
    """Whose numbers a strike shows. A slam's recoil has no attacker, and is worked out from its target's."""
    return strike.attacker or (strike.target if result.attackers else None)


def _as_it_counted(strike: AttackResult, among: Sequence[AttackResult], viewer: Viewer) -> AttackAttempt:
    """Less what every target is seen to be immune to, such as a sneak attack."""
    swing = strike.attempt
    if not strike.immunities:
        return swing
    idle = set.intersection(*({*dict(each.immunities)} if viewer.sees(each.target) else set() for each in among))
    maneuvers = tuple(each for each in swing.maneuvers if each[0] not in idle)
    return replace(swing, maneuvers=maneuvers, critical=swing.critical and "critical" not in idle)


def _is_only_a_buff(strike: AttackResult) -> bool:
    """Its name has said it all."""
    first, *others = strike.hit.effects
    return bool(strike.hit.casting and isinstance(first, Effect) and all(first.steps) and not (first.stat or others))


def _rolls(result: ActionResult, viewer: Viewer) -> list[Line]:
    """Of several strikes. Past a few, each gets one line, and their modifiers are named once."""
    lines, modifiers = list[Line](), dict[tuple[str, int], None]()
    for each, label in zip(result.strikes, result.labels(viewer), strict=True):
        working = result.working(each, viewer)
        if not result.strikes[WORKED_IN_FULL:]:
            lines += [[bold(label)], *told] if (told := working.lines()) else []
            continue
        is_one_of_many = label != each.target.name  # or its result has been told already
        if (brief := working.brief()) or is_one_of_many:
            heading = f"{label}: {result_words(each)}" if is_one_of_many else label
            lines.append([bold(heading), f" · {brief}" if brief else ""])
        modifiers |= {term: None for term in working.named_modifiers() if term[0] != result.ruleset.roll.penalty_name}
    named = "; ".join(f"{value:+} {name}" for name, value in list(modifiers)[:12])
    return lines + ([[f"In those sums: {named}."]] if named else [])


def _tone(result: ActionResult, verdicts: Verdicts) -> Tone:
    outcomes = {each.outcome for each in result.strikes}
    if any(each.fate == "fallen" for each in verdicts.all) or not outcomes.isdisjoint(result.ruleset.fallen):
        return Tone.GRAVE
    if AFFECTED in outcomes and result.strikes[0].attempt.foe is not None:  # it is aid
        return Tone.GOOD
    has_changed = any(result.cast[each.id].conditions != each.conditions for each in result.targets)
    return Tone.HARM if has_changed or outcomes & {PENDING, AFFECTED} else Tone.SPARED


def meanings(result: ActionResult) -> dict[str, str]:
    """By result. A miss needs none, and nor does a tally of wounds, whose cost stands beside it."""
    ruleset, found = result.ruleset, dict[str, str]()
    obvious = {UNHARMED, *(level.outcome or name for name, level in ruleset.levels.items() if not level.listed)}
    for strike in result.strikes:
        if strike.outcome == PENDING:
            found[outcome_label(PENDING)] = "The owner or the GM rolls it with /save."
        elif strike.outcome not in obvious:
            found[strike.outcome] = ruleset.outcomes.get(strike.outcome, "")
    for step in (step for each in result.strikes if each.resistance for step in each.resistance.steps):
        if isinstance(step, EffectStep) and step.condition:
            found.setdefault(step.condition.name, _effect_meaning(ruleset, step.condition))
        for each in step.lost if isinstance(step, EffectStep) else ():
            found.setdefault(each.loss.name, ruleset.losses[each.loss.type].meaning)
            found |= {name: ruleset.rules[name].meaning for name in each.brings if name in ruleset.rules}
    return {name: meaning for name, meaning in found.items() if meaning}


def _effect_meaning(ruleset: Ruleset, condition: Condition) -> str:
    if condition.until == "it fades":
        return "One point returns as each of its turns ends."
    rules = [ruleset.rules.get(ruleset.condition_key(name)) for name in condition.names]
    if condition.modifiers and all(rule and rule.buff for rule in rules):
        return ""  # it has only its own modifiers, which are shown with it
    meaning = " ".join(rule.meaning if rule else "It is only shown, and changes no number." for rule in rules)
    if condition.hold and condition.hold.is_due_each_turn:
        meaning += " A new check as each of its turns ends can lift it."
    return meaning


def attackers_now(result: ActionResult, viewer: Viewer) -> list[Line]:
    """What attacking has cost them."""
    ruleset, spent = result.ruleset, dict[str, list[Character]]()
    for attacker in result.attackers if result.verb in ("Attack", "Cast") else ():
        after = result.cast[attacker.id]
        gained = condition_names(ruleset, after, viewer, but=active_conditions(ruleset, attacker).gained)
        if gained and all(attacker.id != each.id for each in result.targets):
            spent.setdefault(listed(gained), []).append(after)
    lines: list[Line] = []
    for state, group in spent.items():
        if has_fallen(ruleset, group[0]):
            finishing = viewer.doing(group, f"complete the {'spell' if result.verb == 'Cast' else 'attack'}")
            lines.append([f"{finishing}, and {agreeing('are', len(group))} now {state}."])
        else:
            parts = state_parts(ruleset, group[0], viewer).values()
            lines.append(state_line(viewer.names(group), "now" if listed(parts) == state else "also", state))
    return lines


def _sequels(ruleset: Ruleset, strike: AttackResult) -> Iterator[str]:
    """What a maneuver leaves for the table to do."""
    own = active_conditions(ruleset, strike.attacker).tags if strike.attacker else ()
    for name, _, maneuver in used(ruleset, strike.hit.maneuvers):
        for step in strike.resistance.steps if strike.resistance else ():
            if not (isinstance(step, EffectStep) and step.roll and step.opposing):
                continue
            if step.roll.succeeds and maneuver.if_resisted and name not in own:
                yield maneuver.if_resisted
            elif not step.roll.succeeds and maneuver.pushes:
                margin = step.opposing[0].total - step.roll.total
                yield f"{strike.target.name} is pushed {maneuver.pushes * (1 + margin // DEGREE)} feet."


def _cancelled(ruleset: Ruleset, strike: AttackResult) -> Iterator[str]:
    given = (name for each in strike.hit.effects if isinstance(each, Effect) for name in each.steps if name)
    for name in given:
        for old in cancelled_by(ruleset, strike.target, Condition(name)):
            if old not in strike.after.conditions:
                yield f"On {strike.target.name} it cancels {old.name}, which leaves neither."


def notices(result: ActionResult, viewer: Viewer) -> list[Line]:
    """What else the command did, or left undone."""
    told = [*result.notices, *(text for each in result.strikes for text in _sequels(result.ruleset, each))]
    told += [text for each in result.strikes if viewer.knows(each.target) for text in _cancelled(result.ruleset, each)]
    for strike in result.strikes if result.is_declared else ():
        if strike.attempt.attack.uses and strike.attacker and result.is_open(strike.attacker, viewer):
            told.append(uses_sentence(strike.attempt.attack, result.cast[strike.attacker.id]))
    if left_out := viewer.known(result.left_out):
        told.append(f"{viewer.names(left_out)} cannot act, and {agreeing('do', len(left_out))} not attack.")
    for creature, home in result.newcomers:
        numbers = f": {figures(result.ruleset, creature.sheet)}" * viewer.sees(creature)
        told.append(f"{creature.name} was added{f' from {home}' * bool(home)}{numbers}.")
        if creature.sheet.left_out and viewer.sees(creature):
            told[-1] += f" {left_out_words(creature.sheet)}"
    return [small(each) for each in dict.fromkeys(told)]


def _unplayed_losses(ruleset: Ruleset, hit: Hit) -> list[str]:
    """A table's own rules may lack what a creature's poison does."""
    results = (result for each in hit.effects if isinstance(each, Effect) for result in each.results)
    names = (loss.name for result in results for loss in result.losses if loss.name not in ruleset.loss_kinds)
    return [f"These rules have no {name}, so that is left to the GM." for name in names]


def _cure_remark(ruleset: Ruleset, strike: AttackResult) -> list[str]:
    energy, name = mended_by(ruleset, strike.target), strike.target.name
    if not (energy and energy in strike.hit.tags and strike.hit.damage and ruleset.cures.rows):
        return []
    how = f"To cure, /undo and use /heal with the dice{' and negative' * (energy == 'negative')}."
    return [f"{energy.capitalize()} energy would mend {name}, but in an attack it is only damage. {how}"]


def _attackers_stats(strike: AttackResult) -> set[str]:
    """Those that a maneuver takes from its attacker's sheet, because the line gives no figure in their place."""
    swing = strike.attempt
    has_rank = swing.attack.effects or swing.rank is not None
    rolled = (each for each in strike.hit.effects if isinstance(each, Effect) and each.stat)
    stats = {each.rank_from if each.rank_from and not has_rank else each.opposed_by for each in rolled}
    return set() if OWN_BONUS in dict(swing.given) else stats - {"", "rank"}


def remarks(result: ActionResult, viewer: Viewer) -> list[Line]:
    """How the figures were read."""
    ruleset, told = result.ruleset, list[str]()
    seen = [each for each in result.strikes if viewer.sees(each.target)]
    if result.is_declared and all(result.is_open(each.attacker, viewer) for each in result.strikes):
        told += [*result.remarks, *conversion_remark(ruleset, [each.attempt for each in result.strikes])]
        told += [text for each in seen for text in reach_remark(ruleset, each.attempt, each.attacker, each.target)]
        told += [text for each in seen for text in touch_remark(each.attempt, each.target)]
        told += [text for each in seen for text in _unplayed_losses(ruleset, each.hit)]
        told += [text for each in seen for text in _cure_remark(ruleset, each)][:1]
    lacking: dict[str, dict[str, None]] = {}
    for strike in result.strikes if result.is_declared else ():
        if strike.attacker and strike.resistance and result.is_open(strike.attacker, viewer):
            for stat in _attackers_stats(strike):
                if stat_check(ruleset, strike.attacker, stat, None).missing:
                    lacking.setdefault(stat, {})[strike.attacker.name] = None
    for strike in seen:
        for roll in strike.resistance.rolls if strike.resistance else ():
            if roll.check.missing:
                lacking.setdefault(roll.check.stat, {})[strike.target.name] = None
    told += [missing_remark(stat, list(names)) for stat, names in lacking.items()]
    return [[italic(each)] for each in dict.fromkeys(told)]
