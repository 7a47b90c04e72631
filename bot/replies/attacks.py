"""An attack and its working."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bot.replies import markdown
from bot.replies.aftermath import closing_lines
from bot.replies.attack_data import attack_data
from bot.replies.attack_figures import attack_figures
from bot.replies.attack_result import WORKED_IN_FULL, AttackResult, outcome_label
from bot.replies.reply import File, Reply, Tone
from bot.replies.strikes import affliction_words
from bot.replies.text import Line, bold, clipped, italic
from bot.replies.viewer import Viewer
from bot.rules.blows import AFFECTED, PENDING, Afflicted
from bot.rules.characters import Character
from bot.rules.ruleset import UNHARMED
from bot.rules.standing import has_fallen
from bot.rules.swings import Strike
from grammar.prose import listed


def _result_words(strike: Strike) -> str:
    steps = strike.resistance.steps if strike.resistance else ()
    gained = [
        affliction_words(step, False).split(" for ")[0]
        for step in steps
        if isinstance(step, Afflicted) and step.condition
    ]
    own = [] if gained and strike.outcome in (AFFECTED, UNHARMED) else [outcome_label(strike.outcome)]
    waiting = (
        [outcome_label(PENDING)]
        if strike.resistance and strike.resistance.waiting and strike.outcome != PENDING
        else []
    )
    return ", ".join(own + gained + waiting)


def attack_reply(result: AttackResult, viewer: Viewer) -> Reply:
    strikes, ruleset = result.strikes, result.ruleset
    fallen = [
        each for each in result.targets if has_fallen(ruleset, result.cast[each.id]) and not has_fallen(ruleset, each)
    ]
    title = _headline(strikes, viewer)
    opening = result.preface(viewer) if result.preface else _declaration(result, viewer)
    by = f" by {viewer.names(result.attackers)}" if result.attackers and result.verb == "Attack" else ""
    summary = f"{result.verb}{by} → {title}"
    if fallen and strikes[1:]:
        opening, title = [[title], *opening], f"{viewer.names(fallen)} {'fall' if fallen[1:] else 'falls'}"
    reply = Reply(
        title,
        opening + _results(result, viewer) + closing_lines(result, viewer),
        _tone(result, fallen),
        attack_data(ruleset, strikes, declared=not result.preface) if viewer.is_gm else {},
    )
    if strikes[WORKED_IN_FULL:] and len(markdown.pages(reply.lines)) > 2:
        reply.file = File("working.txt", reply.text.encode())
        reply.lines = opening + _tallies(result, viewer) + [[italic("Every roll is in the file.")]]
    reply.summary = f"{summary} ({clipped(result.note, 80)})" if result.note else summary
    return reply


def _tally(strikes: Iterable[Strike]) -> str:
    return ", ".join(f"{count} {words}" for words, count in Counter(map(_result_words, strikes)).items())


def _headline(strikes: Sequence[Strike], viewer: Viewer) -> str:
    targets = {each.target.id: each.target for each in strikes}
    if len(strikes) == len(targets) <= 2:
        return ", ".join(f"{viewer.name(each.target)}: {_result_words(each)}" for each in strikes)
    return f"{viewer.name(strikes[0].target) if len(targets) == 1 else f'{len(targets)} targets'}: {_tally(strikes)}"


def _tallies(result: AttackResult, viewer: Viewer) -> list[Line]:
    """Targets to whom the same happened share a line."""
    alike: dict[str, list[str]] = {}
    for target in result.targets:
        own = [each for each in result.strikes if each.target.id == target.id]
        alike.setdefault(_tally(own) if own[1:] else _result_words(own[0]), []).append(viewer.name(target))
    return [[bold(listed(names, most=20)), f": {words}"] for words, names in alike.items()]


def _declaration(result: AttackResult, viewer: Viewer) -> list[Line]:
    attackers = result.attackers
    kinds = {each.swing.attack: each for each in reversed(result.strikes) if result.is_open(each.attacker, viewer)}
    shown = list(kinds.values())[::-1]
    weapons = listed(dict.fromkeys(filter(None, (each.swing.attack.description for each in shown))))
    who = f"{viewer.names(attackers)} attack{'s' * (len(attackers) == 1)}" if attackers else "Attack" if weapons else ""
    lines: list[Line] = (
        [[f"{who[0].upper()}{who[1:]} with {weapons}" if weapons else who.replace("someone", "Someone")]] if who else []
    )
    lines += [[italic(result.note)]] if result.note else []
    for each in shown[:6]:
        label = f"{each.swing.attack.description.capitalize()}. " if shown[1:] and each.swing.attack.description else ""
        lines += [[label, *line] for line in attack_figures(result.ruleset, each.swing, each.attacker)]
    kind = result.strikes[0].blow.damage.type if result.strikes[0].blow.damage else None
    return lines + ([[f"Damage: {kind}"]] if kind and not shown else [])


def _results(result: AttackResult, viewer: Viewer) -> list[Line]:
    strikes, lines = result.strikes, list[Line]()
    if len(strikes) == 1:
        return result.working(strikes[0], viewer).lines()
    several_attackers, several_targets = len(result.attackers) > 1, len(result.targets) > 1
    several_swings = len(strikes) > len(result.targets) * max(1, len(result.attackers))
    modifiers: dict[tuple[str, int], None] = {}
    for number, each in enumerate(strikes, 1):
        working = result.working(each, viewer)
        weapon = each.swing.attack.description if working.open_attack else ""
        who = [viewer.name(each.attacker)] if several_attackers and each.attacker else []
        who += [weapon or f"Swing {number}"] if several_swings else []
        label = " → ".join(filter(None, [" ".join(who), viewer.name(each.target) if several_targets else ""]))
        heading: Line = [bold(f"{label[:1].upper()}{label[1:]}: {_result_words(each)}")]
        if strikes[WORKED_IN_FULL:]:
            lines.append(heading + [f" · {brief}" for brief in [working.brief()] if brief])
            modifiers |= {
                term: None for term in working.named_modifiers() if term[0] != result.ruleset.roll.penalty_name
            }
        else:
            lines += [heading, *working.lines()]
    named = "; ".join(f"{value:+} {name}" for name, value in list(modifiers)[:12])
    return lines + ([[italic(f"In those sums: {named}.")]] if named else [])


def _tone(result: AttackResult, fallen: Sequence[Character]) -> Tone:
    outcomes = {each.outcome for each in result.strikes}
    if fallen or not outcomes.isdisjoint(result.ruleset.fallen):
        return Tone.GRAVE
    unchanged = all(result.cast[each.id].conditions == each.conditions for each in result.targets)
    return Tone.QUIET if unchanged and PENDING not in outcomes else Tone.HARM
