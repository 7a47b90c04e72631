"""A d20 creature's listed attacks as saved weapons, with riders such as `plus paralysis`, and its full attack."""

import re
from dataclasses import replace

from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.d20_attacks import Listed, read_harm
from bot.formats.statblocks.scanning import doubtful, flat
from bot.formats.statblocks.weapons import damage_of, singular, weapon
from bot.rules import limits
from bot.rules.attacks import Attack, Part, Routine, RoutineStep, reach_of
from bot.rules.effects import Effect, Loss, Result, avoidance, harm
from bot.rules.naming import checked_name
from grammar.lexicon import spellings
from grammar.lexicon.weapons import energy_tags
from grammar.refusal import Refusal

_ALIGNED = {"holy": "good", "unholy": "evil", "axiomatic": "lawful", "anarchic": "chaotic"}
_REFLEX = re.compile(r"(?i)ref(?:lex)? DC (\d\d?),? (?:(negates)|(?:for )?half)")
_A_POWER = re.compile(r"(?:\d+d\d+ )?(?!crit|plus )[a-z][a-z -]+")  # and not a stray figure
_OFFERS = {"trip": "free trip", "grab": "free grab", "improved grab": "free grab"}
_EPIC = 6  # the least enhancement
_ABILITY = r"(str|dex|con|int|wis|cha)(?:ength|terity|stitution|elligence|dom|risma)?\b"
_POINTS = r"([1-9]d[1-9]\d?|[1-9])"
_LOSS = re.compile(rf"{_POINTS} {_ABILITY}(?: (damage|drain))?")
_PARALYSIS = re.compile(r"\bparalysis \(([1-9]d[1-9]\d?(?:\+\d)?|[1-9]) rounds?, (?:fort )?dc (\d\d?)\)")
_ENERGY_DRAIN = re.compile(rf"\benergy drain \({_POINTS} (?:negative )?levels?, (?:fort )?dc \d\d?\)")
_POISON = re.compile(
    r"\bpoison \(ex\):? (?:injury|contact), fort(?:itude)? dc (\d\d?), initial (and secondary )?damage "
    r"([^,.;]{1,30})(?:, secondary damage ([^,.;]{1,30}))?\."
)


def arm(creature: Creature, single: list[Listed], full: list[Listed]) -> None:
    """Where both lines have a weapon, the single attack's figures keep its name."""
    attacks = _with_known_damage(single + full)
    for listed in attacks[: len(single)]:
        _save(creature, listed, needed=False)
    options: list[list[Listed]] = []
    for listed in attacks[len(single) :]:
        if listed.joined and options:
            options[-1].append(listed)
        else:
            options.append([listed])
    for option in options:
        _save_full_attack(creature, option, is_plain=_is_plain(option, attacks[: len(single)]), is_only_line=not single)


def _is_plain(option: list[Listed], single: list[Listed]) -> bool:
    """Whether a routine can say it. Not if a weapon's figures go hand by hand, or the two lines contradict."""
    figures = {(*_key(each), each.damage) for each in (*single, *option)}
    by_hand = any(sum(name == other for other, _, _ in figures) > 2 for name, _, _ in figures) or any(
        re.search(r", \d+d\d+(?:[+/-]|$)", each.damage) for each in option
    )
    lead = option[0]
    alone = [each for each in single if _key(each) == _key(lead)]
    contradicts = bool(alone) and all(_dice(each) != _dice(lead) for each in alone)
    return all(each.times.isdigit() and int(each.times) for each in option) and not by_hand and not contradicts


def _with_known_damage(attacks: list[Listed]) -> list[Listed]:
    """One line may leave out the damage that the other gives."""
    known = {_key(each): each.damage for each in attacks if each.damage}
    return [each._replace(damage=each.damage or known.get(_key(each), "")) for each in attacks]


def _key(listed: Listed) -> tuple[str, tuple[int, ...]]:
    return singular(listed.name), listed.hits[:1]


def _save_full_attack(creature: Creature, option: list[Listed], *, is_plain: bool, is_only_line: bool) -> None:
    """The first with several swings is `full`. A later one is named after its first weapon, as `full slam`."""
    is_first = "full" not in creature.arsenal
    is_several = len(option) > 1 or option[0].times != "1"
    needed = (is_first and is_plain) if is_several else is_only_line  # there, a namesake is another weapon
    saved = [(each, _save(creature, each, needed=needed)) for each in option]
    if not is_several and not (is_first and option[0].hits[1:]):
        return
    harmful = [(each, name) for each, name in saved if _dice(each) != ""]
    steps = tuple(RoutineStep(name, int(each.times), len(each.hits) > 1) for each, name in harmful if name and is_plain)
    swings = sum(step.count * max(len(each.hits), 1) for step, (each, _) in zip(steps, harmful, strict=False))
    name = "full" if is_first else f"full {option[0].name}"[: limits.NAME].strip()
    if len(steps) < len(harmful) or swings > limits.SWINGS or name in creature.arsenal:
        creature.leave_out(f"full attack with {option[0].name}")
    elif swings > 1:
        creature.arm(Routine(name, steps))


def _dice(listed: Listed) -> str | None:
    """Empty if it does no damage, and None if that is doubtful."""
    harm = read_harm(listed.damage)
    return harm.dice if harm else None


def _save(creature: Creature, listed: Listed, *, needed: bool) -> str | None:
    """The name of the saved weapon with these figures. A second set of figures is saved only if it is `needed`."""
    attack = _weapon(creature, listed)
    if attack is None:
        return None
    saved = [each for each in creature.arsenal.values() if isinstance(each, Attack)]
    namesakes = [each for each in saved if _stem(each.name) == singular(attack.name)]
    for other in namesakes:
        if _agree(attack, other):
            creature.arm(replace(other, hit=max(attack.hit, other.hit, key=len)))
            return other.name
    name: str | None = attack.name
    if namesakes and all(_is_ranged(each) != _is_ranged(attack) for each in namesakes):
        name = f"{'ranged' if _is_ranged(attack) else 'melee'} {attack.name}"[: limits.NAME].strip()
    elif namesakes:
        name = creature.free_name(namesakes[0].name) if needed else None
    if name is None:
        bonuses = "/".join(f"{bonus:+}" for bonus in attack.hit)
        creature.leave_out(f"second set of figures for {attack.name}, {bonuses} ({listed.damage})")
    return name if name and creature.arm(replace(attack, name=name)) else None


def _stem(name: str) -> str:
    return singular(re.sub(r"^(?:second|third|fourth|fifth|ranged|melee) (?!attack$)", "", name))


def _is_ranged(attack: Attack) -> bool:
    return reach_of(attack) == "ranged"


def _agree(one: Attack, other: Attack) -> bool:
    same_bonuses = all(left == right for left, right in zip(one.hit, other.hit, strict=False))
    return same_bonuses and one.effects == other.effects and _is_ranged(one) == _is_ranged(other)


def _weapon(creature: Creature, listed: Listed) -> Attack | None:
    name, harm = listed.name, read_harm(listed.damage)
    lost_its_bonus = not listed.hits and (listed.enhancement or re.search(r"[\d+]| -|\b(?:melee|ranged)\b", name))
    if lost_its_bonus or "+" in name:
        creature.leave_out(f"{name[:40]}, whose bonus I could not read")
        return None
    if harm is None or len(listed.hits) > limits.SWINGS:
        creature.leave_out(doubtful(name[:40], listed.damage))
        return None
    riders = {each: effect for each in harm.extras if (effect := creature.riders.get(each) or _stated_loss(each))}
    if not harm.dice and not riders:
        reason = f" ({listed.damage[:40]}), which does no damage" if listed.damage else ", which has no damage given"
        creature.leave_out(name[:40] + reason)
        creature.name_power(singular(name))
        return None
    save = None if listed.hits or not harm.dice else next(filter(None, map(_REFLEX.fullmatch, harm.extras)), None)
    offers = [_OFFERS[extra] for extra in harm.extras if extra in _OFFERS]
    tags = [*_qualities(listed), *offers, *(energy_tags(harm.energy) if harm.energy else ())]
    effects: list[Part] = [avoidance("ref", int(save[1]), negates=bool(save[2]))] if save else []
    try:
        effects += [damage_of(harm.dice, name, "stun" if harm.is_stun else None, tags=tags)] if harm.dice else []
        effects += list(riders.values())[: limits.EFFECTS - len(effects)]
        attack = weapon(checked_name(name), tuple(effects), listed.hits, listed.ranged, listed.damage, tags)
    except Refusal:
        creature.leave_out(doubtful(name[:40], listed.damage))
        return None
    if not listed.hits and not save and not re.search("swarm|troop", name):
        creature.leave_out(f"bonus to hit on {name} (none found)")
    _note_extras(creature, name, [each for each in harm.extras if not save or each != save[0]], riders)
    return attack


def _note_extras(creature: Creature, name: str, extras: list[str], riders: dict[str, Effect]) -> None:
    for extra in extras:
        if extra in _OFFERS:
            creature.played |= {extra, f"improved {extra}"}
            creature.flags |= {"trip"} & {extra}
        elif extra in creature.riders:
            creature.played.add(extra)
        elif extra in riders:
            creature.played |= _names_of(riders[extra])
            remark = f"The block gives no save against {extra} on {singular(name)}, so it has none."
            if remark not in creature.remarks:
                creature.remarks.append(remark)
        else:
            creature.leave_out(f"{extra[:40]} on {singular(name)}")
            creature.name_power(extra if _A_POWER.fullmatch(extra) else "")


def _qualities(listed: Listed) -> list[str]:
    """The tags that get past damage reduction."""
    aligned = [_ALIGNED[word] for word in listed.name.split() if word in _ALIGNED]
    is_touch = listed.is_touch or bool(re.search(r"^touch\b|\btouch$", listed.name))  # and not a ghost touch sword
    holds = {"magic": listed.enhancement > 0, "epic": listed.enhancement >= _EPIC, "touch": is_touch}
    return [*(tag for tag, is_so in holds.items() if is_so), *aligned, *listed.tags]


def described_riders(text: str) -> dict[str, Effect]:
    """By the name that an attack gives each. One that is described twice, in two ways, is in doubt."""
    plain, found = flat(text).lower(), dict[str, Effect]()
    if paralysis := _only(_PARALYSIS, plain):
        found["paralysis"] = harm("fort", int(paralysis[2]), Result(gives="paralysed", rounds=paralysis[1]))
    if drain := _only(_ENERGY_DRAIN, plain):
        found["energy drain"] = harm("", 0, Result(losses=(Loss("negative level", drain[1]),)))
    if poison := _only(_POISON, plain):
        first, later = _loss(poison[3]), _loss(poison[3] if poison[2] else poison[4] or "")
        if first and later:
            found["poison"] = harm("fort", int(poison[1]), first, later, poison=True)
    return found


def _only(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    return pattern.search(text) if len(set(pattern.findall(text))) == 1 else None


def _loss(text: str) -> Result | None:
    found = _LOSS.fullmatch(text)
    return found and Result(losses=(Loss(found[3] or "damage", found[1], found[2]),))


def _stated_loss(text: str) -> Effect | None:
    """As in `1d4 Wisdom drain`."""
    result = _loss(text)
    return harm("", 0, result) if result else None


def _names_of(effect: Effect) -> set[str]:
    """What Special Attacks may call a loss, such as `wisdom drain`."""
    losses = [loss for result in effect.results for loss in result.losses]
    return {
        f"{word} {each.type}" for word, key in spellings("ABILITY").items() for each in losses if key == each.ability
    }
