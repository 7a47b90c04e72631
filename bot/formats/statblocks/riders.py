"""What an attack does besides its damage, as in `plus paralysis`, where the block itself gives the figures."""

import re

from bot.formats.statblocks.scanning import flat
from bot.rules.effects import Effect, Loss, Result, harm, infliction
from grammar.lexicon import spellings

_ABILITY = r"(str|dex|con|int|wis|cha)(?:ength|terity|stitution|elligence|dom|risma)?\b"
_POINTS = r"([1-9]d[1-9]\d?|[1-9])"
_LOSS = re.compile(rf"{_POINTS} {_ABILITY}(?: (damage|drain))?")
_PARALYSIS = re.compile(r"\bparalysis \(([1-9]d[1-9]\d?(?:\+\d)?|[1-9]) rounds?, (?:fort )?dc (\d\d?)\)")
_ENERGY_DRAIN = re.compile(rf"\benergy drain \({_POINTS} (?:negative )?levels?, (?:fort )?dc \d\d?\)")
_POISON = re.compile(
    r"\bpoison \(ex\):? (?:injury|contact), fort(?:itude)? dc (\d\d?), initial (and secondary )?damage "
    r"([^,.;]{1,30})(?:, secondary damage ([^,.;]{1,30}))?\."
)


def described_riders(text: str) -> dict[str, Effect]:
    """By the name that an attack gives each. One that is described twice, in two ways, is in doubt."""
    plain, found = flat(text).lower(), dict[str, Effect]()
    if paralysis := _only(_PARALYSIS, plain):
        found["paralysis"] = infliction("fort", int(paralysis[2]), "paralysed", paralysis[1])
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


def stated_loss(text: str) -> Effect | None:
    """As in `1d4 Wisdom drain`."""
    result = _loss(text)
    return harm("", 0, result) if result else None


def names_of(effect: Effect) -> set[str]:
    """What Special Attacks may call a loss, such as `wisdom drain`."""
    losses = [loss for result in effect.results for loss in result.losses]
    return {
        f"{word} {each.type}" for word, key in spellings("ABILITY").items() for each in losses if key == each.ability
    }
