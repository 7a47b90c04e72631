"""An attack and its working."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from bot.replies import markdown
from bot.replies.attack_data import attack_data
from bot.replies.characters import brief_state, condition_names, state_lines
from bot.replies.reply import File, Reply, Tone
from bot.replies.sheets import effect_words, figures
from bot.replies.strikes import StrikeWorking, affliction_words
from bot.replies.text import Line, bold, clipped, code, italic
from bot.replies.viewer import Viewer
from bot.rules.attacks import Damage
from bot.rules.blows import AFFECTED, PENDING, Afflicted
from bot.rules.characters import Character, Condition
from bot.rules.damage import damage_bonus, was_averaged
from bot.rules.figures import stat_title, sum_of
from bot.rules.ruleset import UNHARMED, Ruleset
from bot.rules.sheets import Reach
from bot.rules.standing import has_fallen, standing
from bot.rules.swings import MISS, Strike, damage_terms, hit_figures, maneuver_terms, reach_of
from bot.rules.tasks import Swing
from grammar.prose import listed

_LABELS = {UNHARMED: "no harm", PENDING: "save to roll"}
_MEANINGS = {MISS: "The attack does not connect.", PENDING: "It hits. The owner or the GM rolls with /save."}
_WORKED_IN_FULL = 4  # results; with more, each gets one line


@dataclass(frozen=True, slots=True)
class AttackResult:
    ruleset: Ruleset
    strikes: list[Strike]
    cast: Mapping[int, Character]  # everyone in it, as they now stand
    caller: int
    verb: str = "Attack"
    note: str = ""
    remarks: Sequence[str] = ()  # on the attack's own figures
    notices: Sequence[str] = ()  # for everyone
    summoned: Sequence[Character] = ()
    left_out: Sequence[Character] = ()
    preface: Callable[[Viewer], list[Line]] | None = None  # stands in for the declaration, when a roll is made later
    secret: bool = False  # its attacker was hidden, and may have left

    @property
    def attackers(self) -> list[Character]:
        return list({each.attacker.id: each.attacker for each in reversed(self.strikes) if each.attacker}.values())[
            ::-1
        ]

    @property
    def targets(self) -> list[Character]:
        """As they were before."""
        first = {each.target.id: each.target for each in reversed(self.strikes)}
        return [first[key] for key in dict.fromkeys(each.target.id for each in self.strikes)]

    def is_open(self, attacker: Character | None, viewer: Viewer) -> bool:
        return viewer.sees(attacker) and (viewer.is_gm or not self.secret)

    def working(self, strike: Strike, viewer: Viewer) -> StrikeWorking:
        return StrikeWorking(
            self.ruleset, strike, self.caller, self.is_open(strike.attacker, viewer), viewer.sees(strike.target)
        )


def outcome_label(outcome: str) -> str:
    return _LABELS.get(outcome, outcome)


def _result_words(strike: Strike) -> str:
    steps = strike.resistance.steps if strike.resistance else ()
    gained = [
        affliction_words(step, False).split(" for ")[0]
        for step in steps
        if isinstance(step, Afflicted) and step.condition
    ]
    own = [] if gained and strike.outcome in (AFFECTED, UNHARMED) else [outcome_label(strike.outcome)]
    waiting = (
        [_LABELS[PENDING]] if strike.resistance and strike.resistance.waiting and strike.outcome != PENDING else []
    )
    return ", ".join(own + gained + waiting)


def attack_figures(ruleset: Ruleset, swing: Swing, attacker: Character | None) -> list[Line]:
    """What a swing does if it lands."""
    attack, lines = swing.attack, list[Line]()
    if damage := attack.damage:
        base, written = damage_bonus(ruleset, damage), damage.dice + damage.added
        extras = damage_terms(ruleset, swing, attacker) + (("critical", ruleset.attacks.critical),) * swing.critical
        line: Line = ["Damage: "]
        if written.lstrip("+") != str(base):
            line += [code(written), " → "]
        line += [f"{base:+}, " + ", ".join(f"{value:+} {name}" for name, value in extras) + " → "] if extras else []
        line.append(bold(f"{base + sum_of(extras):+} {damage.type or 'damage'}"))
        lines.append(
            line
            + [f", penetrating {damage.penetrating}"]
            * bool(damage.penetrating and "penetrating" in ruleset.attacks.features)
        )
    others = [effect_words(ruleset, effect) for effect in attack.effects if not isinstance(effect, Damage)]
    ranks = maneuver_terms(ruleset, swing, "damage") if others and not damage else ()
    others += [f"{value:+} rank for {name}" for name, value in ranks]
    return lines + ([["Effect: " + " · ".join(others)]] if others else [])


def conversion_remark(ruleset: Ruleset, swings: Iterable[Swing]) -> list[str]:
    averaged = not ruleset.roll.native_dice and any(
        each.attack.damage and was_averaged(ruleset, each.attack.damage) for each in swings
    )
    return [f"Dice were converted by their average. Bonuses made for {ruleset.name} run lower."] * averaged


def reach_remark(ruleset: Ruleset, swing: Swing, attacker: Character | None, target: Character) -> list[str]:
    if swing.hit is None or reach_of(swing.attack):
        return []
    close, ranged = (hit_figures(ruleset, swing, attacker, target, reach) for reach in get_args(Reach))
    differs = close and ranged and sum_of(close[1]) - sum_of(close[0]) != sum_of(ranged[1]) - sum_of(ranged[0])
    return ["Taken as a close attack. Add “ranged” if it is not."] if differs else []


def attack_reply(result: AttackResult, viewer: Viewer) -> Reply:
    strikes, ruleset = result.strikes, result.ruleset
    fallen = [
        each for each in result.targets if has_fallen(ruleset, result.cast[each.id]) and not has_fallen(ruleset, each)
    ]
    title, opening = (
        _headline(strikes, viewer),
        result.preface(viewer) if result.preface else _declaration(result, viewer),
    )
    by = f" by {viewer.names(result.attackers)}" if result.attackers and result.verb == "Attack" else ""
    summary = f"{result.verb}{by} → {title}"
    if fallen and strikes[1:]:
        opening, title = [[title], *opening], f"{viewer.names(fallen)} {'fall' if fallen[1:] else 'falls'}"
    closing = _meanings(result) + _aftermath(result, viewer) + _remarks(result, viewer)
    reply = Reply(
        title,
        opening + _results(result, viewer) + closing,
        _tone(result, fallen),
        attack_data(ruleset, strikes, declared=not result.preface) if viewer.is_gm else {},
    )
    if strikes[_WORKED_IN_FULL:] and len(markdown.pages(reply.lines)) > 1:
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
        if strikes[_WORKED_IN_FULL:]:
            lines.append(heading + [f" · {brief}" for brief in [working.brief()] if brief])
            modifiers |= {
                term: None for term in working.named_modifiers() if term[0] != result.ruleset.roll.penalty_name
            }
        else:
            lines += [heading, *working.lines()]
    named = "; ".join(f"{value:+} {name}" for name, value in list(modifiers)[:12])
    return lines + ([[italic(f"In those sums: {named}.")]] if named else [])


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
            meanings.pop(_LABELS[UNHARMED], None)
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


def _aftermath(result: AttackResult, viewer: Viewer) -> list[Line]:
    ruleset, targets = result.ruleset, result.targets
    changed = [
        result.cast[each.id]
        for each in targets
        if not targets[1:] or result.cast[each.id].conditions != each.conditions
    ]
    alike: dict[str, list[Character]] = {}
    for character in viewer.known(changed):
        alike.setdefault(brief_state(ruleset, character, viewer), []).append(character)
    lines: list[Line] = [
        [bold(f"{listed((each.name for each in group), most=20)} now:"), f" {state}"] for state, group in alike.items()
    ]
    lines = lines if targets[1:] else state_lines(ruleset, changed[0], viewer)
    spent: dict[str, list[Character]] = {}
    for attacker in result.attackers if result.verb == "Attack" else ():
        after = result.cast[attacker.id]
        gained = condition_names(ruleset, after, viewer, but=standing(ruleset, attacker).gained)
        if gained and all(attacker.id != each.id for each in targets):
            spent.setdefault(listed(gained), []).append(after)
    for state, group in spent.items():
        lines.append(
            [
                bold(viewer.names(group)),
                f" complete the attack, and are now {state}."
                if group[1:]
                else f" completes the attack, and is now {state}.",
            ]
        )
    return lines


def _remarks(result: AttackResult, viewer: Viewer) -> list[Line]:
    ruleset, remarks = result.ruleset, list(result.notices)
    if left_out := viewer.known(result.left_out):
        remarks.append(f"{viewer.names(left_out)} cannot act, and {'do' if left_out[1:] else 'does'} not attack.")
    for creature in result.summoned:
        remarks.append(
            f"{creature.name} was added{' from the bestiary' * bool(creature.sheet.weapons)}: "
            f"{figures(creature.sheet)}."
        )
    if not result.preface and all(result.is_open(each.attacker, viewer) for each in result.strikes):
        remarks += [*result.remarks, *conversion_remark(ruleset, {each.swing for each in result.strikes})]
        remarks += [
            text
            for each in result.strikes
            if viewer.sees(each.target)
            for text in reach_remark(ruleset, each.swing, each.attacker, each.target)
        ]
    if result.strikes[_WORKED_IN_FULL:]:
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


def _tone(result: AttackResult, fallen: Sequence[Character]) -> Tone:
    outcomes = {each.outcome for each in result.strikes}
    if fallen or not outcomes.isdisjoint(result.ruleset.fallen):
        return Tone.GRAVE
    unchanged = all(result.cast[each.id].conditions == each.conditions for each in result.targets)
    return Tone.QUIET if unchanged and PENDING not in outcomes else Tone.HARM


def log_working(result: AttackResult) -> str:
    first = result.strikes[0]
    damage, rolls = first.blow.damage, first.resistance.rolls if first.resistance and not result.strikes[1:] else []
    parts = [f"{damage.dice}{damage.added} {damage.type or ''}".strip()] if damage else []
    for roll in rolls:
        against = "" if roll.check.dc is None else f" vs DC {roll.check.dc}"
        parts.append(f"{'entered' if roll.die.entered else 'rolled'} {roll.total}{against}")
    return clipped(", ".join(parts), 160)
