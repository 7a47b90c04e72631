"""What protects a creature: damage reduction, resistance, immunity, regeneration, and traits such as evasion."""

import re

from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.scanning import FIGURE, doubtful, number, unbracketed
from bot.rules import limits
from grammar.lexicon.weapons import ENERGIES, QUALITIES

_ENERGY = r"(?:acid|cold|electricity|fire|sonic)"
_ENERGIES = rf"{_ENERGY}(?:(?:,? and |, ){_ENERGY}){{0,4}}"
_BYPASS = (
    r"(?:magic|epic|silver|adamantine|cold iron|good|evil|lawful|chaotic|bludgeoning|piercing|slashing|\+\d|[a-z]+)"
)
_REDUCTION = re.compile(
    rf"(?i)\b(?:damage reduction|DR):? ({FIGURE})(?: ?/ ?({_BYPASS}(?: (?:and|or) {_BYPASS}){{0,4}}))?"
)
_RESISTED = rf"{_ENERGIES} {FIGURE}"
_RESISTANCES = re.compile(
    rf"(?i)\bresist(?:ances?|ant)?(?: to,?|:)? ((?:{_RESISTED}(?:,? and |, )?){{1,5}})"
    rf"|\b({_ENERGIES} resistance {FIGURE})"
)
_IMMUNITIES = re.compile(
    r"\bimmun(?:e|ity|ities)(?: to|:)? ([^;.]{1,300}?)(?=[;.]|$|\b(?:resist|vulnerab|weak|immun|sr\b|dr\b))"
)
_IMMUNITY_AFTER = re.compile(rf"\b({_ENERGY}|magic) immunity\b(?! to)")
_IMMUNE_TO = re.compile(
    rf"(?:all )?({_ENERGY}|poison|disease|paralysis|sleep|stunning|fear|charm|compulsion|petrification|polymorph|magic"
    r"|energy drain|ability damage|ability drain|critical hits|flanking|mind-affecting|bludgeoning|piercing|slashing)"
    r"(?: effects| attacks| damage)?"
)
_VULNERABLE = re.compile(rf"vulnerab\w+(?: to)? (?:[a-z ]{{1,30}} and )??({_ENERGIES})|({_ENERGY}) vulnerability")
_TRAITS = re.compile(
    r"(?:improved )?(?:uncanny dodge|evasion)|(?:^|(?<=[,;] ))(?:incorporeal|mindless)(?=[,;]|$)|sneak attack \+?\d+d6"
)
_SPELL_RESISTANCE = re.compile(rf"\b(?:(?i:spell resistance)|SR):? ({FIGURE})")
_BRACKETED_FIGURE = re.compile(r"(?i)\b(reduction|resistance|sneak attack) \((\+?\d[^()]{0,60})\)")
_HEALING = re.compile(rf"(?i)\b(?:regeneration|fast healing) ({FIGURE})")


def read_qualities(creature: Creature, text: str) -> None:
    plain = _plain(text)
    _read_reduction(creature, plain)
    for listed in _RESISTANCES.finditer(plain):
        for energies, amount in re.findall(rf"(?i)({_ENERGIES})(?: resistance)? ({FIGURE})", listed[0]):
            for energy in re.findall(_ENERGY, energies.lower()):
                _set(creature, f"resist {energy}", amount)
    for energy, amount in re.findall(rf"\b({_ENERGY}) (\d+)\b(?![/-]| ?ft)", plain.lower()):
        if f"resist {energy}" not in creature.stats:
            creature.leave_out(f"{energy} {amount}, which may be a resistance")
    kinds = (kind for kind in immunities_in(plain)[0] if _IMMUNE_TO.fullmatch(kind.replace("mind ", "mind-")))
    creature.flags |= {f"immune {kind}" for kind in kinds}
    creature.flags.update(re.findall(r"\b(fire|cold|aquatic) subtype\b", plain.lower()))
    for listed in _VULNERABLE.finditer(plain.lower()):
        creature.flags |= {f"vulnerable {energy}" for energy in re.findall(_ENERGY, listed[0])}
    _read_healing(creature, text)
    for amount in _SPELL_RESISTANCE.findall(plain):
        _set(creature, "sr", amount)
    read_traits(creature, plain)


def _read_healing(creature: Creature, text: str) -> None:
    """Regeneration plays as fast healing unless the block says what stops it, as in `regeneration 5 (acid or fire)`."""
    for amount in _HEALING.findall(_plain(text)):
        _set(creature, "regeneration", amount)
    found = re.search(r"\bregeneration (\d{1,3})\b(?: \(([^()]{1,80})\))?", text.lower())
    if not found or not int(found[1]):
        return
    listed = re.split(r",? or |, ", re.sub(r" (?:weapons?|spells?|damage|attacks?)\b", "", found[2] or ""))
    kinds = " or ".join(dict.fromkeys(listed))
    if all(word in (*ENERGIES.values(), *QUALITIES) for word in re.split(" or | and ", kinds)):
        creature.stats["regeneration"], creature.unhealed = int(found[1]), kinds[: limits.NAME]
        if "fast healing" in text.lower():
            creature.name_power("fast healing")
    else:
        creature.name_power("what stops its regeneration")


def immunities_in(text: str) -> tuple[list[str], str]:
    """What it is immune to, and the rest of the text. After a comma, only a known immunity goes on with the list."""
    kinds = list[str]()

    def take(listed: re.Match[str]) -> str:
        others = list[str]()
        for place, entry in enumerate(listed[1].split(",")):
            for item in filter(None, map(str.strip, re.split(r"\band\b", entry))):
                if known := _IMMUNE_TO.fullmatch(item):
                    kinds.append(known[1].replace("-", " "))
                else:
                    (others if place else kinds).append(item)
        return f", {', '.join(others)}, "

    return kinds, _IMMUNITIES.sub(take, _IMMUNITY_AFTER.sub(take, text.lower()))


def without_figures(text: str) -> str:
    """A list of qualities, less the protections that are read from it. Immunities stay."""
    plain = _plain(text)
    for pattern in (_REDUCTION, _RESISTANCES, _SPELL_RESISTANCE, _HEALING):
        plain = pattern.sub(";", plain)
    return _TRAITS.sub(";", _VULNERABLE.sub(";", plain.lower()))


def read_traits(creature: Creature, text: str) -> None:
    """An improved trait includes the plain one."""
    for trait in _TRAITS.findall(_plain(text).lower()):
        creature.flags |= {trait.replace("+", ""), trait.replace("+", "").removeprefix("improved ")}


def _plain(text: str) -> str:
    return unbracketed(_BRACKETED_FIGURE.sub(r"\1 \2", text)).replace(" ,", ",")


def name_unread(creature: Creature, text: str) -> None:
    """One that stands elsewhere in the block may come from a spell or be someone else's, so it is only named."""
    plain = unbracketed(text)
    for stat, pattern in (("dr", _REDUCTION), ("regeneration", _HEALING)):
        found = pattern.search(plain)
        if found and found[1].isdigit() and stat not in creature.stats:
            creature.leave_out(f"{plain[found.start() : found.end(1)]}, which is not among its defenses")


def _set(creature: Creature, stat: str, figure: str) -> None:
    value = number(figure)
    if value is None or value < 0:
        creature.leave_out(doubtful(stat, figure))
    else:
        creature.set_bonus(stat, max(value, creature.stats.get(stat, 0)))


def _read_reduction(creature: Creature, plain: str) -> None:
    found = list(_REDUCTION.finditer(plain))
    if not found:
        return
    value = number(found[0][1])
    if not value or value < 0:
        creature.leave_out(doubtful("damage reduction", found[0][0]))
        return
    creature.stats["dr"] = value
    creature.bypass = re.sub(r"\+\d", "magic", (found[0][2] or "").lower())[:60]  # 3.0 names a weapon's bonus
    creature.leave_out(*(f"second reduction, {other[0]}" for other in found[1:] if other[0] != found[0][0]))
