"""Rule files for tests: short ones, sound ones made at random, and built-in ones damaged at random."""

import tomllib

import tomlkit

from bot.formats import rule_file
from bot.rules.ruleset import Level, Ruleset
from bot.rules.traits import ConditionRule
from bot.rulesets import SYSTEMS, ruleset_for
from bot.rulesets.shapes import keys_of

HEAD = {"format": "toughness-rules", "version": 2}
_NAMES = ("grazed", "winded", "battered", "bloodied", "maimed")


def extending(parent, body="", name="gritty"):
    return f'format = "toughness-rules"\nversion = 2\nname = "{name}"\nextends = "{parent}"\n{body}\n'


GRITTY = extending("save", "[roll]\nbase = 10\nbands = [1, 4, 8]")


def generated(random):
    """A system from nothing, as a document. Its last level is the only one that fells."""
    names = [*_NAMES[: random.randint(1, 4)], "felled"]
    kinds, attacker = random.choice([["any"], ["stun", "lethal"]]), random.random() < 0.3
    bands = sorted(random.sample(range(1, 16), random.randint(1, 4)))
    roll = {
        "rolled_by": "attacker" if attacker else "target",
        "base": random.randint(0, 6) if attacker else random.randint(8, 16),
        "bands": bands,
        "results": {
            kind: [*sorted(random.choices(names, k=len(bands) - 1), key=names.index), "felled"] for kind in kinds
        },
        "stat": random.choice(["toughness", "fort", "grit"]),
        "damage_dice": random.choice(["average", "true20", "rolled"]),
        "divide_by": random.choice([1, 1, 2, 5]),
        "reduction": random.choice(["off the damage", "on the roll"]),
        "naturals": "none" if attacker else random.choice(["none", "decide", "extremes", "improve"]),
    }
    levels = {name: _level(random, names[place + 1 :], kinds) for place, name in enumerate(names[:-1])}
    return HEAD | {
        "name": "made",
        "extends": "d20",
        "fallen": ["felled"],
        "roll": roll,
        "levels": levels | {"felled": {"includes": ["helpless"]}},
        "rest": [{"minutes": random.choice([1, 60]), "levels": random.sample(names, 2)}],
    }


def _level(random, worse, kinds):
    level = random.choice(
        [
            {"counted": True},
            {"counted": True, "listed": False},
            {"counted": True, "boxes": random.randint(1, 3), "overflow": random.choice(worse)},
            {"overflow": random.choice(worse)},
            {"lasts": "a round", "flags": ["cannot act"]},
        ]
    )
    extras = {
        "penalty": {kind: -random.randint(0, 2) for kind in kinds},
        "also_marks": {random.choice(kinds): random.choice(worse)},
        "worsens_to": {random.choice(kinds): random.choice(worse)},
        "converts_to": {kinds[0]: kinds[-1]},
        "modifiers": [{"to": random.choice(["saves", "toughness", "defense"]), "amount": random.randint(-3, 1)}],
    }
    return level | {key: value for key, value in extras.items() if random.random() < (0.7 if key == "penalty" else 0.2)}


def mutated(random):
    """The text of an exported system with a few changes, most of them plausible enough to be let in."""
    document = tomllib.loads(rule_file.write(ruleset_for(random.choice(SYSTEMS))).decode())
    for _ in range(random.randint(1, 4)):
        _mutate(random, document)
    return tomlkit.dumps(document)


def _mutate(random, document):
    tables = [(Ruleset, document)]
    for name, key in keys_of(Ruleset).items():
        if key.table and isinstance(held := document.get(name), dict | list):
            entries = held if isinstance(held, list) else held.values() if key.is_named else [held]
            weight = {Level: 8, ConditionRule: 1}.get(key.table, 2) * (8 if name == "roll" else 1)
            tables += [(key.table, each) for each in entries if isinstance(each, dict)] * weight
    kind, table = random.choice(tables)
    name, key = random.choice(list(keys_of(kind).items()))
    if random.random() < 0.1:
        table.pop(name, None)
    else:
        table[name] = _value(random, document, name, key, table.get(name, getattr(kind, name, {})))


def _value(random, document, name, key, old):
    levels = document.get("levels")
    levels = list(levels) if isinstance(levels, dict) and levels else ["dead"]
    word = random.choice(key.choices or random.choice([levels, levels, levels, ["helpless", "prone", "will", "grit"]]))
    number, kind = random.choice([-100, -3, -1, 0, 1, 1, 2, 3, 10, 100]), random.choice(["stun", "lethal", "any"])
    if random.random() < 0.05:
        return random.choice([word, number, True, [], {}, [[word]], "", "@everyone **{x}**", 1.5])
    if name == "check":
        rule = {"stat": "fort", "dc": abs(number), "recovers_by": random.choice([0, 5]), "failure": word}
        return rule | {"dc_rises": random.choice([0, 100]), "leaves": [random.choice(levels)]}
    if name == "bands":
        return sorted(random.sample(range(1, 101 if number > 3 else 20), len(old) if isinstance(old, list) else 3))
    if name == "results" and isinstance(old, dict):
        return {each: sorted(random.choices(levels, k=len(row)), key=levels.index) for each, row in old.items() if row}
    if name.endswith("modifiers"):
        return [{"to": random.choice(["toughness", "saves", "attack", "damage", "defense", "fort"]), "amount": number}]
    if isinstance(old, bool):
        return not old
    if isinstance(old, int) or name in ("boxes", "most", "again_every"):
        return number
    if isinstance(old, list | tuple):
        return random.choice([[word], [*old, word], list(old[1:])])
    if isinstance(old, dict):
        by_name = {"penalty": {kind: -abs(number)}, "converts_to": {"lethal": "stun"}}
        return by_name.get(name, {kind: word})
    return word
