"""A Mutants & Masterminds block's abilities, advantages and immunities."""

import re

from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.scanning import flat, split_outside, unbracketed
from bot.rules import limits
from bot.rulesets import ruleset_for
from grammar.lexicon import spellings

_ABILITY = re.compile(
    r"(?i)\b(str|strength|sta|stamina|agl|agility|dex|dexterity|fgt|fighting|int|intellect|awe|awareness|pre|presence)"
    r"\b:? (-?\d{1,2}(?!\w)|-+(?!\d))"
)
_ENOUGH = 6  # of the eight in a row, to be the list of abilities and not a power that names one
_PRECISE = {"cover": "cover", "concealment": "sight"}


def read_abilities(creature: Creature, text: str) -> None:
    """Only a run of them counts, since Enhanced Strength 4 is no total."""
    run, end = dict[str, str](), 0
    for found in _ABILITY.finditer(text := flat(text)):
        name = spellings("ABILITY")[found[1].lower()]
        if name in run or not re.fullmatch(r"(?:/-?\d+|\([^()]*\)|[\W_]){0,8}", text[end : found.start()]):
            if len(run) >= _ENOUGH:
                break
            run = {}
        run[name], end = found[2], found.end()
    for name, figure in run.items() if len(run) >= _ENOUGH else ():
        if figure[-1].isdigit() and len(creature.stats) + len(creature.flags) < limits.STATS:
            creature.stats[name] = int(figure)


def read_advantages(creature: Creature, field: str) -> None:
    ruleset = ruleset_for("mm3e")
    for entry in split_outside(flat(field).lower(), r"[,;•]|\.(?:\s|$)"):
        name, rank = re.findall(r"^(.*?) ?(\d{0,2})$", unbracketed(entry).strip())[0]
        if name == "precise attack":
            for reach, hindrance in re.findall(r"(close|ranged)\W+(cover|concealment)", entry):
                creature.flags.add(f"precise {reach} {_PRECISE[hindrance]}")
        elif (key := ruleset.trait_key(name)) and len(creature.stats) + len(creature.flags) < limits.STATS:
            if ruleset.traits[key].ranked and int(rank or 1) > 1:
                creature.flags.discard(key)
                creature.stats[key] = int(rank)
            else:
                creature.flags.add(key)


def read_immunities(creature: Creature, powers: str) -> None:
    """Heat and cold alone are the weather, so only what is plainly a kind of attack is kept."""
    ruleset = ruleset_for("mm3e")
    for listing in re.findall(r"\bimmunity \d{1,3}:? ?[(\[]([^()\[\]]*)", flat(powers).lower()):
        if re.search(r"limited|half|only|sustained|concentration", listing):
            creature.leave_out("an Immunity that has limits")
            continue
        for entry in re.split(r" ?[,;] ?", listing):
            word = re.sub(r" (?:effects?|damage|attacks|descriptor)$", "", entry)
            flag = ruleset.trait_key(f"immune {word}") or f"immune {word}"
            is_weather = word in ("cold", "heat", "radiation") and word == entry
            if not is_weather and (flag in ruleset.traits or ruleset.protection_in(flag)):
                creature.flags.add(flag)
