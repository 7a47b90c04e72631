"""An attack and its working."""

from collections.abc import Sequence

from bot.replies import markdown
from bot.replies.action_result import WORKED_IN_FULL, ActionResult
from bot.replies.aftermath import attackers_now, meanings, notices, remarks
from bot.replies.attack_data import attack_data
from bot.replies.attack_figures import attack_figures
from bot.replies.reply import File, Reply, Tone
from bot.replies.text import Line, bold, clipped, italic, small
from bot.replies.verdicts import outline, result_words, verdicts
from bot.replies.viewer import Viewer
from bot.rules.active_conditions import has_fallen
from bot.rules.attempts import AttackResult
from bot.rules.characters import Character
from bot.rules.effects import Effect
from bot.rules.hits import PENDING
from bot.rules.matchups import is_action
from grammar.prose import listed


def attack_reply(result: ActionResult, viewer: Viewer) -> Reply:
    strikes, ruleset, attackers = result.strikes, result.ruleset, result.attackers
    changed = [each for each in result.targets if result.cast[each.id].conditions != each.conditions]
    fallen = [each for each in changed if has_fallen(ruleset, result.cast[each.id]) and not has_fallen(ruleset, each)]
    title, lines = verdicts(result, fallen, viewer)
    caption, *figures = result.preface(viewer) if result.preface else _declaration(result, attackers, viewer)
    working = figures + _rolls(result, viewer)
    explained = meanings(result)
    if len(explained) == 1 and not strikes[1:] and result_words(strikes[0]) in explained:
        lines[:0] = map(small, explained.values())  # right under the title, it needs no label
    else:
        working += [[bold(f"{name.capitalize()}."), f" {meaning}"] for name, meaning in explained.items()]
    lines += attackers_now(result, viewer) if attackers else []
    lines += notices(result, viewer) + ([small(*caption)] if caption else [])
    data = attack_data(ruleset, strikes, declared=not result.preface) if viewer.is_gm else {}
    reply = Reply(title, lines, _tone(result, changed, fallen), data, working + remarks(result, viewer))
    if strikes[WORKED_IN_FULL:] and markdown.pages(reply.lines, reply.working, markdown.title(title))[2:]:
        reply.file = File("working.txt", reply.text.encode())
        reply.working = [*figures, ["Every roll is in the file."]]
    reply.summary = _summary(result, attackers, viewer)
    return reply


def _summary(result: ActionResult, attackers: Sequence[Character], viewer: Viewer) -> str:
    by = f" by {viewer.names(attackers)}" if attackers and result.verb in ("Attack", "Cast") else ""
    note = f" ({clipped(result.note, 80)})" if result.note else ""
    return f"{result.verb}{by} → {outline(result.strikes, viewer)}{note}"


def _declaration(result: ActionResult, attackers: Sequence[Character], viewer: Viewer) -> list[Line]:
    """Who attacks with what, which may be an empty line, and then the figures of each kind of swing."""
    shown = [each for each in result.strikes if result.is_open(each.attacker, viewer)]
    if shown[1:]:
        shown = list({each.attempt.attack: each for each in reversed(shown)}.values())[::-1]
    weapons = {each.attempt.attack.description: None for each in shown if each.attempt.attack.description}
    verb = "act" if is_action(result.ruleset, result.strikes[0].attempt) else "attack"
    who = f"{viewer.names(attackers)} {verb}{'s' * (len(attackers) == 1)}" if attackers else "Attack" if weapons else ""
    who = f"{who[0].upper()}{who[1:]} with {listed(weapons)}" if weapons else who.replace("someone", "Someone")
    if result.verb == "Cast":
        who = f"{viewer.names(attackers)} casts {listed(weapons) or 'a spell'}" if attackers else listed(weapons)
        who = who[0].upper() + who[1:]
    caption: Line = [who] if who else []
    lines = [[*caption, " · " * bool(who), italic(result.note)] if result.note else caption]
    for each in [each for each in shown if not _is_only_a_buff(each)][:6]:
        label = (
            f"{each.attempt.attack.description.capitalize()}. " if shown[1:] and each.attempt.attack.description else ""
        )
        lines += [[label, *line] for line in attack_figures(result.ruleset, each.attempt, each.attacker)]
    if not shown and (damage := result.strikes[0].hit.damage) and damage.type:
        lines.append([f"Damage: {damage.type}"])
    return lines


def _is_only_a_buff(strike: AttackResult) -> bool:
    """Its name has said it all."""
    first, *others = strike.hit.effects
    return bool(strike.hit.casting and isinstance(first, Effect) and all(first.steps) and not (first.stat or others))


def _rolls(result: ActionResult, viewer: Viewer) -> list[Line]:
    strikes, lines = result.strikes, list[Line]()
    if len(strikes) == 1:
        return result.working(strikes[0], viewer).lines()
    modifiers: dict[tuple[str, int], None] = {}
    for each, heading in zip(strikes, _headings(result, viewer), strict=True):
        working = result.working(each, viewer)
        if strikes[WORKED_IN_FULL:]:
            brief = working.brief()
            lines += [[bold(heading), f" · {brief}" * bool(brief)]] if brief or heading != each.target.name else []
            modifiers |= {
                term: None for term in working.named_modifiers() if term[0] != result.ruleset.roll.penalty_name
            }
        else:
            told = working.lines()
            lines += [[bold(heading)], *told] if told or heading != each.target.name else []
    named = "; ".join(f"{value:+} {name}" for name, value in list(modifiers)[:12])
    return lines + ([[f"In those sums: {named}."]] if named else [])


def _headings(result: ActionResult, viewer: Viewer) -> list[str]:
    """What tells each strike from the others. Where a target has only one, its result has been told already."""
    strikes, attackers, targets = result.strikes, len(result.attackers), len(result.targets)
    if len(strikes) == targets and attackers <= 1:
        return [viewer.name(each.target) for each in strikes]

    def heading(number: int, strike: AttackResult) -> str:
        who = [viewer.name(strike.attacker)] if attackers > 1 and strike.attacker else []
        if len(strikes) > targets * max(1, attackers):
            weapon = strike.attempt.attack.description if result.is_open(strike.attacker, viewer) else ""
            who.append(weapon or f"Swing {number}")
        label = " → ".join(filter(None, [" ".join(who), viewer.name(strike.target) if targets > 1 else ""]))
        return f"{label[:1].upper()}{label[1:]}: {result_words(strike)}"

    return [heading(number, each) for number, each in enumerate(strikes, 1)]


def _tone(result: ActionResult, changed: Sequence[Character], fallen: Sequence[Character]) -> Tone:
    outcomes = {each.outcome for each in result.strikes}
    if fallen or not outcomes.isdisjoint(result.ruleset.fallen):
        return Tone.GRAVE
    return Tone.HARM if changed or PENDING in outcomes else Tone.SPARED
