"""The game's limits on what is stored. Every way in passes through the draft, and the draft through here.

Something that an older release let past a limit may stay, and may shrink, but may not grow.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from bot.rules import limits
from bot.rules.active_conditions import is_counter
from bot.rules.attacks import Attack, Damage, Part, Uses, in_order
from bot.rules.characters import Character, Condition
from bot.rules.effects import AREA, PERCEPTION_AREA, Effect, Result, affliction, avoidance, harm, weaken
from bot.rules.limits import is_never_negative, stat_limit
from bot.rules.naming import checked_name
from bot.rules.pending import CalledCheck, Hit, PendingTask
from bot.rules.ruleset import Level
from bot.rules.sheets import Sheet
from bot.rules.spells import Casting
from bot.rulesets import SYSTEMS, ruleset_for
from bot.rulesets.own import SYSTEM_NAME
from bot.storage.records import Snapshot
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.rolls import parse_expression
from grammar.text import name_key


def _within(value: int, most: int, what: str, least: int | None = None) -> None:
    if not (-most if least is None else least) <= value <= most:
        size = f"at most {most:,} in size" if least is None else f"from {least:,} to {most:,}"
        raise Refusal(f"{what} can be {size}.")


def _count(now: int, before: int, most: int, sentence: str, example: str = "") -> None:
    if now > max(most, before):
        raise Refusal(sentence.format(f"{most:,}"), example=example)


def check_character(new: Character, old: Character | None) -> None:
    if old is None or new.sheet is not old.sheet:
        _check_sheet(new.name, new.sheet, old.sheet if old else Sheet())
    if new.spent and (old is None or new.spent is not old.spent):
        _check_spent(new)
    before = old.conditions if old else ()
    if new.conditions is not before:
        for condition in new.conditions:
            if condition not in before:
                _check_condition(new.name, condition, before)
        if len(new.conditions) > limits.CONDITIONS:
            _count(
                _given(new.conditions),
                _given(before),
                limits.CONDITIONS,
                "A character can have at most {} conditions.",
                "/status",
            )
            _count(
                len(new.conditions),
                len(before),
                3 * limits.CONDITIONS,
                "A character can have at most {} conditions and kinds of damage.",
            )


def _check_spent(character: Character) -> None:
    _count(len(character.spent), 0, 2 * limits.WEAPONS, "A character can have spent the uses of at most {} things.")
    for spent in character.spent:
        if spent.weapon or not spent.slot:
            checked_name(spent.weapon)
        _within(spent.slot, limits.SPELL_LEVELS * (not spent.weapon), "A slot's level", 0)
        _within(spent.count, limits.USES, "The uses that are spent", 1)
        _within(1 if spent.rounds is None else spent.rounds, limits.ROUNDS, "A recharge's rounds", 1)


def _check_uses(uses: Uses) -> None:
    _within(uses.count, limits.USES, "A weapon's uses", 1)
    _count(len(uses.every), 0, limits.WEAPON_TEXT, "A recharge's dice can be at most {} characters long.")
    if uses.every:
        parse_expression(uses.every)
    if uses.every and uses != Uses(every=uses.every):
        raise Refusal("A weapon that recharges has one use at a time.")


def _given(conditions: Sequence[Condition]) -> int:
    shown = (each for each in conditions if not each.implied)
    return sum(each.system is None or each.hold is not None or each.until == "it fades" for each in shown)


def _check_sheet(name: str, sheet: Sheet, old: Sheet) -> None:
    if not sheet.is_playable:
        raise Refusal(f"{name} has neither toughness nor fort.")
    _count(len(sheet.stats) + len(sheet.flags), 0, limits.STATS, "A sheet holds at most {} stats.")
    for stat, value in sheet.stats.items() - old.stats.items():
        _within(value, stat_limit(stat), f"{name}'s {checked_name(stat)}", 0 if is_never_negative(stat) else None)
    _count(len(sheet.left_out), 0, limits.LEFT_OUT, "A sheet names at most {} powers that are not played.")
    for word in filter(None, (*sheet.flags, sheet.bypass, sheet.unhealed, *sheet.left_out)):
        checked_name(word)
    _count(
        len(sheet.arsenal), 0, limits.WEAPONS, "A character has at most {} weapons.", "/weapon remove Knight: longsword"
    )
    if sheet.weapons is old.weapons and sheet.routines is old.routines:
        return
    if len({name_key(checked_name(each.name)) for each in sheet.arsenal}) < len(sheet.arsenal):
        raise Refusal(f"Two of {name}'s weapons have the same name.")
    for weapon in sheet.weapons:
        if weapon not in old.weapons:
            _check_saved(weapon)
    for routine in sheet.routines:
        counts = [step.count for step in routine.steps if checked_name(step.weapon)]
        _within(sum(counts) * all(count > 0 for count in counts), limits.SWINGS, "A routine's swings", 1)


def check_attack(attack: Attack, saved: Attack | None = None) -> None:
    """What it keeps of a `saved` weapon was checked when that was saved."""
    if not saved or attack.effects is not saved.effects:
        _check_effects(attack.effects)
    if not saved or attack.hit is not saved.hit:
        _within(len(attack.hit), limits.SWINGS, "An attack's bonuses to hit", 0)
        for bonus in attack.hit:
            _within(bonus, limits.STAT, "An attack bonus")
    for _, number in attack.maneuvers:
        _within(number, limits.STAT, "An attack bonus")
    if attack.threat and not (saved and attack.threat == saved.threat):
        _within(attack.threat, 20, "A critical range's lowest face", 2)
    if attack.multiplier is not None:
        _within(attack.multiplier, limits.MULTIPLIER, "A critical's multiplier", 2)
    if attack.critical:
        _within(attack.critical, limits.STAT, "What a critical adds", 0)
    if attack.increment:
        _within(attack.increment, limits.STAT, "A range increment", 0)
    if not saved or attack.tags is not saved.tags:
        _check_tags(attack.tags)
    if attack.uses:
        _check_uses(attack.uses)


def _check_saved(attack: Attack) -> None:
    check_attack(attack)
    if not all(isinstance(each, Damage) or _can_be_typed(each) for each in attack.effects):
        raise Refusal("A saved weapon can have only the effects that /weapon add takes.")
    texts = [attack.words, attack.damage.dice if attack.damage else "", "".join(name for name, _ in attack.maneuvers)]
    if max(map(len, texts)) > limits.WEAPON_TEXT:
        raise Refusal(
            f"A saved weapon's damage, and its other words, can each be at most {limits.WEAPON_TEXT} characters long."
        )


@lru_cache(maxsize=256)
def _check_tags(tags: tuple[str, ...], most: int = limits.TAGS) -> None:
    _count(len(tags), 0, most, "At most {} words can say what an attack is.")
    for tag in tags:
        checked_name(tag)


def _check_effects(effects: tuple[Part, ...], most: int = limits.EFFECTS) -> None:
    _within(len(effects), most, "An attack's effects", 1)
    kinds = [effect.kind for effect in effects]
    if kinds.count("damage") > 1 or {*kinds} <= {"area", "avoidance"} or (effects[1:] and effects != in_order(effects)):
        raise Refusal(
            "An attack has at most one damage, with any save for half before it, and its other effects after."
        )
    for effect in effects:
        if isinstance(effect, Damage):
            _within(effect.penetrating, limits.STAT, "An effect's penetrating", 0)
            if effect.resisted_by:
                checked_name(effect.resisted_by)
        else:
            _check_effect(effect)


@lru_cache(maxsize=256)
def _check_effect(effect: Effect) -> None:
    for key, value in (("dc", effect.dc), ("rank", effect.rank)):
        _within(value or 0, limits.STAT, f"An effect's {key}", None if effect.rank_from else 0)
    _within(len(effect.results), 5, "An effect's results", 1)
    names = [effect.stat, effect.opposed_by, effect.overcome_by, effect.rank_from, *effect.or_stats, *effect.tags]
    names += [effect.given, *effect.unopposed_if]
    for result in effect.results:
        names += [result.gives, result.marks, result.drains, *result.heals]
        names += [each.name for each in result.losses]
        for dice in filter(None, [result.rounds, *(each.amount for each in result.losses)]):
            parse_expression(dice)
        if not all(0 < len(each.amount) <= limits.WEAPON_TEXT and each.type for each in result.losses):
            raise Refusal(f"A loss needs its type, and dice of at most {limits.WEAPON_TEXT} characters.")
    for name in filter(None, names):
        checked_name(name)


def _can_be_typed(effect: Effect) -> bool:
    stat, number, first = effect.stat, effect.dc or effect.rank or 0, effect.results[0]
    forms = (
        AREA,
        PERCEPTION_AREA,
        avoidance(stat, number, negates=not first.damage_percent),
        *(
            avoidance(
                stat, number, negates=not first.damage_percent, failure=Result(gives=each.gives, rounds=each.rounds)
            )
            for each in effect.failure
            if each.gives
        ),
        *[affliction(stat, number, effect.steps, cumulative=effect.cumulative, overcome_by=effect.overcome_by)]
        * all(effect.steps),
        *[weaken(stat, number, first.drains)] * bool(first.drains),
    )
    now = effect.failure[0] if effect.failure else None
    harms = harm(stat, number, now, effect.later, poison=bool(effect.tags), halved=bool(effect.success))
    if effect == harms and (stat or (now and now.losses and harms == harm("", 0, now))):
        return all(_is_one_harm(each) for each in (now, effect.later) if each)
    return bool(stat) and effect in forms


def _is_one_harm(result: Result) -> bool:
    """A condition, or else losses."""
    return result != Result() and result in (
        Result(gives=result.gives, rounds=result.rounds * bool(result.gives)),
        Result(losses=result.losses),
    )


def _most_marks(level: Level | None) -> int:
    if level and level.room is None:
        return limits.MARKS
    return limits.BOXES if level and level.counted else 1


def _check_condition(name: str, condition: Condition, before: Sequence[Condition]) -> None:
    system = condition.system
    if system is not None and not SYSTEM_NAME.fullmatch(system):
        raise Refusal(f"There is no system called {cited(system)}.")
    # A rule file can change, or be replaced, while its damage stays. So that is held only to the widest limit.
    is_own = system not in (None, *SYSTEMS)
    level = ruleset_for(system).levels.get(condition.name) if system and not is_own else None
    most = limits.MARKS if is_own or is_counter(condition) else _most_marks(level)
    earlier = [each for each in before if (each.name, each.system) == (condition.name, condition.system)]
    if not earlier and not level:
        checked_name(condition.name)
    if not 1 <= condition.count <= max([most, *(each.count for each in earlier)]):
        raise Refusal(f"{name} can have at most {most:,} of “{condition.name}”.")
    if condition.rounds is not None and condition.rounds > max((each.rounds or 0 for each in earlier), default=0):
        _within(condition.rounds, limits.ROUNDS, "A condition's rounds", 1)
    _check_buff(condition)
    if condition.lingers:
        _check_effects((condition.lingers.damage,))
        _check_tags(condition.lingers.tags, limits.HIT_TAGS)
        _within(condition.rounds or 0, limits.ROUNDS, "The rounds of lingering damage", 1)
    if condition.due:
        _check_effects((replace(condition.due.effect, dc=0),))
        _within(condition.due.effect.dc or 0, 3 * limits.STAT, "A DC")
    _within(condition.dc or 0, 3 * limits.STAT, "A hold's DC")
    if condition.again:
        check_attack(condition.again)
    if hold := condition.hold:
        _within(
            hold.degree,
            min(3, len([checked_name(each) for each in (*hold.steps, hold.stat)]) - 1),
            "An Affliction's degree",
            1,
        )
        _within(hold.dc, 3 * limits.STAT, "A DC")


def _check_buff(buff: Condition | Casting) -> None:
    _within(len(buff.modifiers), limits.MODIFIERS, "A condition's modifiers", 0)
    for each in buff.modifiers:
        _within(each.amount, limits.STAT, f"A modifier to {checked_name(each.to)}")
        _check_tags(tuple(filter(None, (each.type, each.per, *each.when, *each.unless))))
    _within(buff.level or 1, limits.LEVEL, "A buff's level", 1)
    _count(len(buff.only), 0, 2 * limits.NAME, "What a buff is for can be at most {} characters long.")


def check_campaign(after: Snapshot, before: Snapshot) -> None:
    _count(len(after.charter.gms), 0, limits.GMS, "A campaign has at most {} GMs.", "/campaign show")
    if after.macros is not before.macros:
        _count(
            len(after.macros),
            len(before.macros),
            limits.CAMPAIGN_MACROS,
            "A campaign holds at most {} macros.",
            "/macro list",
        )
        had = Counter(user for user, _ in before.macros)
        for user, count in Counter(user for user, _ in after.macros).items():
            _count(
                count, had[user], limits.MACROS, "Each user can keep at most {} macros in a campaign.", "/macro list"
            )
    if after.open_rolls.owed is not before.open_rolls.owed:
        _count(
            len(after.open_rolls.owed), 0, limits.OWED, "At most {} saves can wait at once. Roll some first.", "/save"
        )
        for owed in after.open_rolls.owed:
            if owed not in before.open_rolls.owed:
                _check_task(owed.task)
    if after.encounter and (not before.encounter or after.encounter.seats is not before.encounter.seats):
        for seat in {*after.encounter.seats} - {*(before.encounter.seats if before.encounter else ())}:
            _within(max(abs(seat.score) - 20, abs(seat.bonus)), limits.STAT, "An initiative")


def check_called(task: CalledCheck) -> None:
    for name in (task.stat, *filter(None, [task.condition])):
        checked_name(name)
    _count(len(task.label), 0, limits.LABEL, "A check's label can be at most {} characters long.")
    _check_tags(task.tags, limits.LABEL)
    _check_tags(tuple(name for name, _ in task.terms))
    _within(task.takes, 20, "What a check takes in place of its die", 0)
    if task.condition and task.dc is None:
        raise Refusal("A check needs a DC to fail against, if it is to give a condition.", example="")
    if task.rounds:
        parse_expression(task.rounds)


def _check_task(task: PendingTask) -> None:
    numbers: tuple[int, ...] = ()
    if isinstance(task, Hit):
        _check_effects(task.effects, limits.HIT_EFFECTS)
        _check_tags(task.tags, limits.HIT_TAGS)
        _check_tags(task.exposed)
        _within(task.critical_bonus, 2 * limits.STAT * limits.MULTIPLIER, "What a critical adds", 0)
        numbers = (task.bonus, task.ranks, task.multiattack_bonus, task.save)
        numbers += tuple(value for _, terms in task.opposing for _, value in terms)
        if task.casting:
            _check_buff(task.casting)
            if task.casting.repeated:
                _check_effects((task.casting.repeated,))
            _within(task.casting.repeats, limits.ROUNDS, f"The repeats of {checked_name(task.casting.spell)}", 0)
    elif isinstance(task, CalledCheck):
        check_called(task)
        numbers = (task.dc or 0, task.modifier, task.bonus or 0, *(value for _, value in task.terms))
    else:
        checked_name(task.condition)
    for number in numbers:
        _within(number, 2 * limits.STAT, "A figure of a waiting roll")


def check_room(characters: int) -> None:
    _count(characters, 0, limits.CHARACTERS, "A campaign holds at most {} characters.", "/character remove all Goblin")
