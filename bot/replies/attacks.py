"""An attack and its working."""

from bot.replies import markdown
from bot.replies.action_result import WORKED_IN_FULL, ActionResult
from bot.replies.aftermath import attackers_now, meanings, notices, remarks
from bot.replies.attack_data import attack_data
from bot.replies.attack_figures import attack_figures
from bot.replies.reply import File, Reply, Tone
from bot.replies.text import Line, bold, clipped, italic, small
from bot.replies.verdicts import Verdicts, result_words
from bot.replies.viewer import Viewer
from bot.rules.attempts import AttackResult
from bot.rules.effects import Effect
from bot.rules.hits import AFFECTED, PENDING


def attack_reply(result: ActionResult, viewer: Viewer) -> Reply:
    strikes, verdicts = result.strikes, Verdicts(result, viewer)
    if strikes[1:]:
        deciding, rolls = list[Line](), _rolls(result, viewer)
    else:
        deciding, rolls = result.working(strikes[0], viewer, names_rollers=True).split()
    lines, figures = deciding + verdicts.lines(), _figures(result, viewer) if result.is_declared else []
    lines[:0] = result.preface(viewer) if result.preface else []
    working, explained = figures + rolls, meanings(result)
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
        reply.working = [*figures, ["Every roll is in the file."]]
    note = f" ({clipped(result.note, 80)})" if result.note else ""
    reply.summary = "Reroll: " * (result.verb == "Reroll") + summary + note
    return reply


def _figures(result: ActionResult, viewer: Viewer) -> list[Line]:
    """Those of each kind of swing, under its name."""
    shown = [each for each in result.strikes if result.is_open(each.attacker, viewer)]
    kinds = list({each.attempt.attack: each for each in reversed(shown)}.values())[::-1] if shown[1:] else shown
    lines: list[Line] = []
    for each in [each for each in kinds if not _is_only_a_buff(each)][:6]:
        name = "" if each.hit.casting else each.attempt.attack.description
        first, *others = attack_figures(result.ruleset, each.attempt, each.attacker) or [[]]
        lines += filter(None, [[f"With {name}. ", *first] if name else first, *others])
    if not shown and (damage := result.strikes[0].hit.damage) and damage.type:
        lines.append([f"Damage: {damage.type}"])
    return lines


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
            lines.append([bold(label + f": {result_words(each)}" * is_one_of_many), f" · {brief}" * bool(brief)])
        modifiers |= {term: None for term in working.named_modifiers() if term[0] != result.ruleset.roll.penalty_name}
    named = "; ".join(f"{value:+} {name}" for name, value in list(modifiers)[:12])
    return lines + ([[f"In those sums: {named}."]] if named else [])


def _tone(result: ActionResult, verdicts: Verdicts) -> Tone:
    outcomes = {each.outcome for each in result.strikes}
    if any(each.fate == "fallen" for each in verdicts.all) or not outcomes.isdisjoint(result.ruleset.fallen):
        return Tone.GRAVE
    has_changed = any(result.cast[each.id].conditions != each.conditions for each in result.targets)
    return Tone.HARM if has_changed or outcomes & {PENDING, AFFECTED} else Tone.SPARED
