"""An attack's line, bound to the campaign: its targets, its attackers, and each of their swings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.game.binding.attackers import (
    borrowed_name,
    check_not_a_count,
    holder_of,
    is_slip_for_saved,
    named_attackers,
    no_damage,
    only_weapon,
    possible_holders,
    saved_names,
    usual_attacker,
    who_attacks,
)
from bot.game.binding.targets import is_newcomer, split_stats, supposed_targets, targets_of
from bot.game.bounds import check_attack
from bot.game.context import Context
from bot.meaning.actions import read_action
from bot.meaning.attacks import check_acts, swings_from
from bot.meaning.claims import Saved, is_keyword
from bot.meaning.descriptions import NUMBER_WORDS, PRONOUNS, is_weapon_word, meant_keyword
from bot.meaning.swings import TypedSwing
from bot.rules import limits
from bot.rules.actions import Action
from bot.rules.attacks import DamageType
from bot.rules.characters import Character
from bot.rules.damage import needs_type, with_type
from bot.rules.figures import SAVES
from bot.rules.rollers import Entered
from bot.rules.ruleset import Ruleset
from bot.rules.tasks import Swing
from grammar.attack_syntax import Amount, Attackers, AttackLine, FacesRolled, Keyword, Part, Pause
from grammar.builders.base import repeated
from grammar.keywords import last_of, spellings
from grammar.near_misses import near_misses
from grammar.phrases import Phrase, Word
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.syntax import Stat

_FOR_THE_LINE = ("TOTAL", "SIMULATION", "ANYWAY")


@dataclass(slots=True)
class BoundAttack:
    line: AttackLine
    actions: list[Action]  # with their damage types still open; `settled` decides them
    targets: list[Character]
    entered: Entered
    settings: dict[str, Keyword]  # those that are about the whole line, such as "anyway" and "battles"
    left_out: list[Character]  # of a group of attackers
    remarks: list[str]

    @property
    def attackers(self) -> list[Character]:
        return [action.attacker for action in self.actions if action.attacker]

    @property
    def swings(self) -> list[Swing]:
        return [swing for action in self.actions for swing in action.swings]

    def allow(self, command: str, *allowed: str) -> None:
        for key, keyword in self.settings.items():
            if key not in allowed:
                raise Refusal(f"“{key}” has no meaning in /{command}.", at=keyword.at, example=keyword.at.removed())

    def settled(self, ruleset: Ruleset, fallback: DamageType | None = None) -> list[Action]:
        if fallback is None and any(needs_type(ruleset, swing.attack) for swing in self.swings):
            at = self.line.versus
            choices = [Choice(each.title(), at.replaced(f"{each} {at.text}")) for each in ("stun", "lethal")]
            raise Refusal("Is that damage stun or lethal?", choices=choices)
        return [
            action._replace(
                swings=tuple(replace(each, attack=with_type(ruleset, each.attack, fallback)) for each in action.swings)
            )
            for action in self.actions
        ]


def attack_follows(context: Context, rest: Phrase, after_name: bool) -> bool:
    """After `by NAME` may come a weapon. After a target, a plain word is more of its name, unless it is a slip."""
    word = rest.words[0]
    if not word.is_number and len(word.text) > 3 and meant_keyword(word.text):
        return True
    if last_of(rest.line[: rest.at.start], "VS", "BY") == "VS":
        return word.text in ("with", "using", "for", *PRONOUNS) and bool(rest[1:])
    if word.is_number or word.key in NUMBER_WORDS:
        return bool(rest[1:]) and (
            (rest.words[1].key.endswith("s") and rest.words[1].key not in spellings("VS"))
            or rest.words[1].key in spellings("DAMAGE")
        )
    saved = saved_names(
        possible_holders(context, supposed=False) + possible_holders(context, supposed=True), loosely=True
    )
    starts_saved = any(word.key in (key.split()[0], key.split()[0] + "s") for key in saved)
    return starts_saved or is_weapon_word(word) or (word.text.islower() and bool(near_misses(word.text, saved)))


def bind_attack(context: Context, line: AttackLine, *, supposed: bool = False) -> BoundAttack:
    """A `supposed` attack is only asked about, so its target may be bare stats and its attacker anyone's."""
    describes = not line.targets or is_newcomer(context, line.targets) or (supposed and _has_fort(line.after))
    entries, after = split_stats(line.after, describes=describes)
    early, before = (
        split_stats(line.before, describes=False)
        if supposed and not _has_save(line.before)
        else ([], list(line.before))
    )
    targets = (
        supposed_targets(context, line.targets, early + entries)
        if supposed
        else targets_of(context, line.targets, entries)
    )
    attackers, left_out = named_attackers(context, line, supposed=supposed)
    if not attackers and (own := usual_attacker(context, targets, supposed=supposed)):
        attackers = [own]
    settings, faces = _line_settings([*before, *after])
    reading = _SwingsReader(
        context, line, [_for_swings(before), _for_swings(after)], supposed, lenient="compare" in settings
    )
    attackers, typed = reading.read(attackers, targets)
    actions = [Action(attacker, _swings(context, typed, attacker)) for attacker in attackers]
    actions = actions or [Action(None, _swings(context, typed, None))]
    results = sum(len(action.swings) for action in actions) * len(targets)
    if results > limits.RESULTS:
        raise Refusal(f"One command can resolve at most {limits.RESULTS} swings at targets.")
    context.weigh(results)
    total = settings.pop("total").value if "total" in settings else None
    entered = Entered(next((each.face for each in typed if each.face), None), typed[0].number("confirm"), faces, total)
    return BoundAttack(line, actions, targets, entered, settings, left_out, _remarks(context, typed, actions))


def _has_fort(parts: Sequence[Part]) -> bool:
    return any(isinstance(part, Stat) and part.name == "fort" for part in parts)


def _has_save(parts: Sequence[Part]) -> bool:
    return any(isinstance(part, Stat) and part.name in SAVES for part in parts)


def _is_for_the_line(part: Part) -> bool:
    return isinstance(part, FacesRolled) or (
        isinstance(part, Keyword) and (part.terminal in _FOR_THE_LINE or part.key == "compare")
    )


def _for_swings(parts: Sequence[Part]) -> list[Part]:
    return [Pause(part.at) if isinstance(part, Attackers) or _is_for_the_line(part) else part for part in parts]


def _line_settings(parts: Sequence[Part]) -> tuple[dict[str, Keyword], tuple[int, ...]]:
    settings, faces = dict[str, Keyword](), tuple[int, ...]()
    for part in filter(_is_for_the_line, parts):
        if isinstance(part, FacesRolled) and not faces:
            faces = part.faces
        elif not isinstance(part, Keyword) or part.key in settings:
            raise repeated(part.at)
        elif part.value is None and part.terminal in ("TOTAL", "SIMULATION"):
            raise Refusal(f"“{part.key}” takes one whole number with no spaces in it, as in {part.key} 12.", at=part.at)
        else:
            settings[part.key] = part
    return settings, faces


class _SwingsReader:
    def __init__(
        self, context: Context, line: AttackLine, parts: list[list[Part]], supposed: bool, *, lenient: bool
    ) -> None:
        self._context, self._line, self._supposed = context, line, supposed
        self._before, self._after = parts
        self._lenient = ("penetrating",) if lenient else ()

    def read(
        self, attackers: list[Character], targets: Sequence[Character]
    ) -> tuple[list[Character], list[TypedSwing]]:
        """The swings, and the attackers: a saved weapon can say who that is."""
        context, line = self._context, self._line
        holders = attackers or self._holders(targets)
        typed = self._typed(saved_names(holders))
        if any(each.is_empty and not is_slip_for_saved(each.words, holders) for each in typed):
            typed = self._typed(saved_names(holders, loosely=True))
        if wanted := [each.saved.name for each in typed if each.saved]:
            attackers = attackers or [holder_of(context, line, wanted, holders)]
        for index, swing in enumerate(typed):
            if swing.is_empty:
                attackers = attackers or ([] if swing.words else self._whoever_is_up(targets))
                if not attackers:
                    raise no_damage(swing.words, holders, None)
                typed[index] = replace(swing, saved=Saved(only_weapon(line, attackers[0], swing.words), ()))
        return attackers, typed

    def _holders(self, targets: Sequence[Character]) -> list[Character]:
        """Whose saved weapons a line that names no attacker could mean."""
        words = (part for part in (*self._before, *self._after) if isinstance(part, Word | Keyword))
        if all(is_keyword(word, "TYPE") for word in words):
            return []
        holders = possible_holders(self._context, supposed=self._supposed)
        if any(isinstance(part, Amount) for part in self._before):
            return [each for each in holders if all(each.id != target.id for target in targets)]
        return holders

    def _whoever_is_up(self, targets: Sequence[Character]) -> list[Character]:
        fight, context = self._context.draft.encounter, self._context
        acting = {*(fight.acting if fight else ())} - {target.id for target in targets}
        up = [each for each in possible_holders(context, supposed=self._supposed) if each.id in acting]
        if up[1:]:
            raise who_attacks(context, self._line, up, "share this turn")
        return up

    def _typed(self, saved: Mapping[str, str]) -> list[TypedSwing]:
        check_not_a_count(self._context, self._before, saved)
        parts = (tuple(self._before), Pause(self._line.versus), tuple(self._after))
        typed = read_action(self._context.ruleset, *parts, tuple(saved.items()), self._lenient)
        for swing in typed:
            self._check_for_names(swing)
        return list(typed)

    def _check_for_names(self, swing: TypedSwing) -> None:
        for word in swing.words:
            if not is_weapon_word(word) and not word.quoted and self._context.names.exactly(word.text):
                raise Refusal(
                    f"To name the attacker, write by before {word.text}.",
                    at=word.at,
                    example=word.at.replaced(f"by {word.at.text}"),
                )


def _swings(context: Context, typed: Sequence[TypedSwing], attacker: Character | None) -> tuple[Swing, ...]:
    swings = list[Swing]()
    for each in typed:
        if attacker and each.saved and not attacker.sheet.saved(each.saved.name):
            raise Refusal(f"{attacker.name} has no saved weapon called {cited(each.saved.name)}.", example="")
        made = swings_from(each, attacker, context.mean)
        for swing in dict.fromkeys(made):
            check_attack(swing.attack)
            check_acts(context.ruleset, each, swing)
        swings += made
    if len(swings) > limits.SWINGS:
        raise Refusal(f"An attacker makes from 1 to {limits.SWINGS} swings in one action.")
    return tuple(swings)


def _remarks(context: Context, typed: Sequence[TypedSwing], actions: Sequence[Action]) -> list[str]:
    ruleset, attacker, remarks = context.ruleset, actions[0].attacker, []
    for swing in typed:
        if attacker and (name := borrowed_name(context, swing)):
            remarks.append(f"{attacker.name} has no saved {name}, so the numbers on the line are all of its damage.")
        if swing.unused and actions[0].attacker:
            remarks.append(
                f"The saved {swing.unused} was not used, because the damage came first. "
                f"“{swing.unused} +2” would add to it."
            )
        if swing.type and not ruleset.typed_damage:
            remarks.append(f"{ruleset.name} has no damage types, so “{swing.type}” changes nothing.")
    if any(swing.attack.multiattack and swing.hit is None for swing in actions[0].swings):
        remarks.append("With no roll to hit, Multiattack adds nothing. To roll, give a bonus, as in hit +8.")
    damages = [swing.attack.damage for swing in actions[0].swings]
    if "penetrating" not in ruleset.attacks.features and any(damage and damage.penetrating for damage in damages):
        remarks.append(f"“penetrating” plays no part in {ruleset.name}.")
    return list(dict.fromkeys(remarks))
