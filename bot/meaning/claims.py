"""Which word each number of an attack belongs to. Where two readings differ, the player is asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.rules.ruleset import Ruleset
from grammar.attack_syntax import Amount, Keyword, Part
from grammar.phrases import Word
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.spans import Span

_LONGEST_RUN = 12
_SHARING = ("HIT", "ATTACK", "DAMAGE")


@dataclass(frozen=True, slots=True)
class Saved:
    """Words that name a saved weapon or routine."""

    name: str
    parts: tuple[Word | Keyword, ...]

    @property
    def at(self) -> Span:
        return self.parts[0].at.through(self.parts[-1].at)


Item = Part | Saved
Pair = tuple[int, int]  # the place of a keyword, and of the amount that it claims


def is_keyword(item: Item | None, *terminals: str) -> bool:
    return isinstance(item, Keyword) and item.terminal in terminals


def item_at(items: Sequence[Item], index: int) -> Item | None:
    return items[index] if 0 <= index < len(items) else None


def amount_for(items: Sequence[Item], claims: Mapping[int, int], index: int) -> int | None:
    """The place of a keyword's amount. In `+2 to hit and damage`, both words have the same one."""
    places = {keyword: amount for amount, keyword in claims.items()}
    if index in places or not is_keyword(items[index], *_SHARING):
        return places.get(index)
    for step in (-1, 1):
        other = index + 2 * step
        if other in places and is_keyword(items[index + step], "AND") and is_keyword(items[other], *_SHARING):
            amount = items[places[other]]
            differ = is_keyword(items[index], "DAMAGE") != is_keyword(items[other], "DAMAGE")
            if differ and isinstance(amount, Amount) and amount.signed and amount.flat is not None:
                return places[other]
    return None


def claims_in(ruleset: Ruleset, items: Sequence[Item]) -> dict[int, int]:
    """For each claimed amount's place, the place of its keyword."""
    runs: list[list[Pair]] = []
    for index in range(len(items) - 1):
        if opens_a_power(ruleset, items, index):
            continue
        pair = (index, index + 1) if isinstance(items[index], Keyword) else (index + 1, index)
        if _may_claim(ruleset, items[pair[0]], items[pair[1]], follows=pair[1] > pair[0]):
            if runs and index in runs[-1][-1]:
                runs[-1].append(pair)
            else:
                runs.append([pair])
    return {amount: keyword for run in runs for keyword, amount in _settled(ruleset, items, run)}


def opens_a_power(ruleset: Ruleset, items: Sequence[Item], index: int) -> bool:
    """Whether a bonus stands before an effect that has a rank of its own, as in `smash +8 damage 13`."""
    bonus, effect, rank = (*items[index : index + 3], None, None)[:3]
    if ruleset.typed_damage or not (isinstance(bonus, Amount) and bonus.signed and bonus.flat is not None):
        return False
    if not isinstance(effect, Keyword) or any(isinstance(each, Amount | Saved) for each in items[:index]):
        return False
    if index and isinstance(before := items[index - 1], Keyword) and before.terminal in ("DAMAGE", "MANEUVER"):
        return False
    if effect.terminal == "DAMAGE":
        return isinstance(rank, Amount) and not rank.signed
    return effect.key == "cumulative" or (effect.terminal in ("AFFLICTION", "WEAKEN") and effect.value is not None)


def takes_number(ruleset: Ruleset, keyword: Keyword) -> bool:
    maneuver = ruleset.maneuvers.get(keyword.key) if keyword.terminal == "MANEUVER" else None
    return bool(maneuver and maneuver.most) or (keyword.terminal in ("AFFLICTION", "WEAKEN") and keyword.value is None)


def _may_claim(ruleset: Ruleset, keyword: Item, amount: Item, *, follows: bool) -> bool:
    if not isinstance(keyword, Keyword) or not isinstance(amount, Amount):
        return False
    if keyword.terminal == "DAMAGE":
        return not amount.bonuses[1:]
    if keyword.terminal in ("HIT", "ATTACK"):
        return bool(amount.bonuses) or (follows and amount.flat is not None)
    if takes_number(ruleset, keyword):
        return amount.flat is not None
    maneuver = ruleset.maneuvers.get(keyword.key) if keyword.terminal == "MANEUVER" else None
    # "+2 flanking" only says again what the word means.
    figures = (abs(maneuver.attack), abs(maneuver.defense)) if maneuver else ()
    return amount.signed and bool(amount.flat) and abs(amount.flat or 0) in figures


def _readings(run: Sequence[Pair]) -> list[tuple[Pair, ...]]:
    """Every way to pair neighbours off."""
    if not run:
        return [()]
    return [*((run[0], *rest) for rest in _readings(run[2:])), *_readings(run[1:])]


def _settled(ruleset: Ruleset, items: Sequence[Item], run: list[Pair]) -> tuple[Pair, ...]:
    if len(run) == 1:
        return (run[0],)
    at = items[min(run[0])].at.through(items[max(run[-1])].at)
    if len(run) > _LONGEST_RUN:
        raise Refusal("Put commas between those parts, so that each number has its own word.", at=at)
    keywords = {place: keyword for place, _ in run if isinstance(keyword := items[place], Keyword)}
    needy = {place for place, each in keywords.items() if each.terminal == "HIT" or takes_number(ruleset, each)}
    wanting = {place for place, each in keywords.items() if each.terminal in ("ATTACK", "DAMAGE")}
    # These words have always taken the number after them. "to hit" is as often said after its number.
    leading = {place for place in needy if keywords[place].key != "to hit"}

    def fit(reading: tuple[Pair, ...]) -> tuple[int, int, int]:
        served = {keyword for keyword, _ in reading}
        return len(served & needy), len(served & wanting), len(reading)

    def in_order(reading: tuple[Pair, ...]) -> int:
        return sum(keyword in leading and amount > keyword for keyword, amount in reading)

    readings = _readings(run)
    best = max((*fit(each), in_order(each)) for each in readings)
    found = [each for each in readings if (*fit(each), in_order(each)) == best]
    # "+3 hit +2 flanking" pairs off neatly, but "hit +2" is how a bonus is usually given.
    found += [each for each in readings if fit(each)[:2] == best[:2] and in_order(each) > best[3]][:1]
    distinct = list({_meaning(keywords, run, each): each for each in found}.values())
    if distinct[1:]:
        choices = [_forced(items, run, each) for each in distinct[:4]]
        raise Refusal(f"I cannot tell which number goes with which word in {cited(at.text)}.", at=at, choices=choices)
    return found[0]


def _meaning(keywords: dict[int, Keyword], run: Sequence[Pair], reading: Sequence[Pair]) -> tuple[tuple[int, str], ...]:
    """What each amount is. One that is left over beside "damage" is damage all the same."""
    roles = {amount: "damage" for keyword, amount in run if keywords[keyword].terminal == "DAMAGE"}
    return tuple(sorted((roles | {amount: keywords[keyword].key for keyword, amount in reading}).items()))


def _forced(items: Sequence[Item], run: Sequence[Pair], reading: Sequence[Pair]) -> Choice:
    """The line, with commas that leave only this reading."""
    first, last = items[min(run[0])].at, items[max(run[-1])].at
    text = first.text
    for pair in run:
        text += (" " if pair in reading else ", ") + items[max(pair)].at.text
    return Choice(text, first.through(last).replaced(text))
