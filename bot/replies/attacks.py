"""An attack and its working. Without `full`, a hidden character's numbers and dice are left out."""

from dataclasses import dataclass, field
from typing import Any

from bot.replies.characters import brief_state, figures, shows, state_lines
from bot.replies.reply import Reply, Tone
from bot.replies.text import Line, Piece, bold, clipped, code, italic, mention, plus
from bot.rules.attack import MISS, PENDING, Attack, Entered, Resistance, Strike
from bot.rules.character import Character
from bot.rules.conditions import conditions
from bot.rules.systems.base import UNHARMED, System
from grammar.prose import listed

_LABELS = {UNHARMED: "no harm", PENDING: "save to roll"}


@dataclass(frozen=True, slots=True)
class Declared:
    """An attack as it was read."""

    attack: Attack
    written: str = ""  # the damage, echoed
    converted: bool = False  # dice were averaged
    attacker: Character | None = None
    weapon: str = ""
    remarks: tuple[str, ...] = ()
    secret: bool = False  # its numbers are a hidden character's


@dataclass(frozen=True, slots=True)
class AttackResult:
    system: System
    declared: Declared
    strikes: list[Strike]
    entered: Entered
    caller: int
    note: str = ""
    summoned: list[Character] = field(default_factory=list)
    exerted: Character | None = None  # the attacker, if the effort changed it
    preface: Line | None = None  # stands in for the declaration, when a save is rolled later
    reroll: Line | None = None  # the working of a second chance, which holds the target's numbers


def outcome_label(outcome: str) -> str:
    return _LABELS.get(outcome, outcome)


def damage_line(system: System, declared: Declared) -> Line:
    attack = declared.attack
    base = attack.blow.bonus - system.crit * attack.critical
    line: Line = [code(declared.written), " → "] if declared.written != f"{base:+}" else []
    line += [f"{base:+}, {system.crit:+} critical → "] if attack.critical else []
    line.append(bold(f"{attack.blow.bonus:+} {attack.blow.type or 'damage'}"))
    return line + [f", {key} {value}" for key, value in attack.blow.traits.items()]


def remark_lines(system: System, declared: Declared) -> list[Line]:
    remarks = list(declared.remarks)
    if declared.converted and not system.native_dice:
        remarks.append(f"Dice were converted by their average. Bonuses made for {system.name} run lower.")
    return [[italic(remark)] for remark in remarks]


def attack_reply(result: AttackResult, full: bool) -> Reply:
    system, declared, strikes = result.system, result.declared, result.strikes
    open_attack = full or not declared.secret
    lines = [result.preface] if result.preface else _declaration(result, open_attack)
    for strike in strikes:
        working = _Working(result, strike, open_attack, shows(strike.target, full)).lines()
        if len(strikes) == 1:
            lines += working + _meanings(system, strikes)
            lines += state_lines(system, strike.after, full, f"{strike.target.name} now:")
        else:
            state = brief_state(system, strike.after, full)
            lines += [[bold(f"{strike.target.name}: {outcome_label(strike.outcome)}"), f" · now {state}"], *working]
    lines += _meanings(system, strikes) if len(strikes) > 1 else []
    if result.exerted:
        state = listed(conditions(system, result.exerted))
        lines.append([bold(result.exerted.name), f" completes the attack, and is now {state}."])
    lines += [
        [italic(f"{creature.name} was added from the bestiary: {figures(creature.sheet, working=False)}.")]
        for creature in result.summoned
    ]
    lines += remark_lines(system, declared) if open_attack else []
    return Reply(headline(strikes), lines, _tone(system, strikes), _data(result) if full else {})


def headline(strikes: list[Strike]) -> str:
    if len(strikes) <= 2:
        return ", ".join(f"{strike.target.name}: {outcome_label(strike.outcome)}" for strike in strikes)
    outcomes = [outcome_label(strike.outcome) for strike in strikes]
    return f"{len(strikes)} targets: " + ", ".join(f"{outcomes.count(each)} {each}" for each in dict.fromkeys(outcomes))


def log_working(result: AttackResult) -> str:
    blow, first = result.declared.attack.blow, result.strikes[0].resistance
    parts = [f"{result.declared.written or format(blow.bonus, '+')} {blow.type or ''}".strip()]
    if first and first.test and len(result.strikes) == 1:
        entered = result.entered.face is not None or result.entered.total is not None
        against = "" if first.test.dc is None else f" vs DC {first.test.dc}"
        parts.append(f"{'entered' if entered else 'rolled'} {first.total}{against}")
    return clipped(", ".join(parts), 160)


def _declaration(result: AttackResult, open_attack: bool) -> list[Line]:
    declared = result.declared
    weapon = declared.weapon if open_attack else ""
    who = f"{declared.attacker.name} attacks" if declared.attacker else "Attack" if weapon else ""
    lines: list[Line] = [[f"{who} with {weapon}" if weapon else who]] if who else []
    lines += [[italic(result.note)]] if result.note else []
    if open_attack:
        return [*lines, ["Damage: ", *damage_line(result.system, declared)]]
    return [*lines, [f"Damage: {declared.attack.blow.type}"]] if declared.attack.blow.type else lines


def _meanings(system: System, strikes: list[Strike]) -> list[Line]:
    meanings = {MISS: "The attack does not connect.", PENDING: "It hits. The owner or the GM rolls with /save."}
    return [
        [bold(f"{outcome_label(outcome).capitalize()}."), " ", meanings.get(outcome) or system.outcomes[outcome]]
        for outcome in dict.fromkeys(strike.outcome for strike in strikes)
        if len(strikes) == 1 or outcome not in (MISS, UNHARMED)
    ]


@dataclass(frozen=True, slots=True)
class _Working:
    """One target's dice. A margin needs both sides' numbers, so it shows only when both are open."""

    result: AttackResult
    strike: Strike
    open_attack: bool
    open_target: bool

    def lines(self) -> list[Line]:
        lines = [self.result.reroll] if self.result.reroll and self.open_target else self._to_hit()
        if resistance := self.strike.resistance:
            lines += self._deciding_die(resistance)
            remarks = [resistance.test.note if resistance.test else "", resistance.remark]
            if self.open_target and self.open_attack:
                lines += [[remark] for remark in remarks if remark]
        return lines

    def _to_hit(self) -> list[Line]:
        aim, face, blow = self.strike.aim, self.strike.hit_face, self.strike.blow
        if aim is None:
            if self.result.declared.attack.hit is None:
                return []
            return [
                [
                    f"To hit: {self.strike.target.name} has no Defense, so it hits"
                    if self.open_target
                    else "To hit: hits"
                ]
            ]
        line: Line = ["To hit: "]
        if self.open_attack:
            opening = f" {plus(aim.opening)} {aim.opened_by}" if aim.opening else ""
            line += [
                *self._die(face, self.result.entered.hit),
                f" {plus(aim.bonus)}{opening} = ",
                bold(aim.total(face)),
            ]
            lost = " without dodge" if aim.defense != self.strike.target.sheet.total_defense else ""
            line.append(f" vs Defense {aim.defense}{lost}: " if self.open_target else ": ")
        line.append("hits" if blow else "misses")
        if self.open_attack and face in (1, 20):
            line.append(f" (natural {face})")
        if blow and blow.bonus != self.result.declared.attack.blow.bonus:
            line.append(f", a critical for {self.result.system.crit:+}")
        return [line]

    def _deciding_die(self, resistance: Resistance) -> list[Line]:
        system, test, entered = self.result.system, resistance.test, self.result.entered
        heading = "Damage roll: " if system.attacker_rolls else "Save: "
        if test is None or not (self.open_attack if system.attacker_rolls else self.open_target):
            return [[heading, "rolled in secret"]] if test or not (self.open_attack and self.open_target) else []
        line: Line = [heading]
        if resistance.face is None:
            line += [bold(resistance.total), " (entered by ", mention(self.result.caller), ")"]
        else:
            terms = "".join(f" {plus(value)} {name}" for name, value in test.terms)
            line += [*self._die(resistance.face, entered.face), f"{terms} = ", bold(resistance.total)]
        if self.open_attack and self.open_target:
            line += [" vs ", bold(f"DC {test.dc}")] if test.dc is not None else []
            line.append(f": {system.verdict(test, resistance.face, resistance.total)}")
        return [line]

    def _die(self, face: int, entered: int | None) -> list[Piece]:
        if entered is None:
            return [f"d20 ({face})"]
        return [f"d20 ({face}, entered by ", mention(self.result.caller), ")"]


def _tone(system: System, strikes: list[Strike]) -> Tone:
    outcomes = {strike.outcome for strike in strikes}
    if any(outcomes.intersection(levels) for levels in system.milestones.values()):
        return Tone.GRAVE
    return Tone.QUIET if outcomes <= {MISS, UNHARMED} else Tone.HARM


def _data(result: AttackResult) -> dict[str, Any]:
    results = []
    for strike in result.strikes:
        row: dict[str, Any] = {"target": strike.target.name, "outcome": strike.outcome}
        if strike.resistance and (test := strike.resistance.test):
            row |= {"total": strike.resistance.total} | ({} if test.dc is None else {"dc": test.dc})
        results.append(row)
    blow = result.declared.attack.blow
    return {"bonus": blow.bonus, "type": blow.type, "results": results}
