"""What a turn's buttons ask, and the line that the answers come to."""

from collections.abc import Sequence

from bot.game.acting import able_now, require_able
from bot.game.context import Context
from bot.game.taps import Taps, named_option
from bot.replies.characters import brief_state
from bot.replies.reply import Option
from bot.rules.active_conditions import active_conditions, has_fallen
from bot.rules.attacks import Attack, Routine
from bot.rules.characters import Character
from bot.rules.naming import stem_of
from grammar.refusal import Refusal
from grammar.text import name_key, quoted

_ENTRIES_SEARCHED = 40


def _actors(context: Context, key: int) -> list[Character]:
    """Those who can act in that character's turn, and whom the caller may play."""
    fight, permissions = context.draft.encounter, context.permissions
    if fight is None or key not in fight.acting:
        raise Refusal("That turn is over already.", example="/status")
    up = [context.draft.characters[each] for each in fight.acting]
    mine = list(filter(permissions.controls, up))
    permissions.require_control(mine or up, "play its turn")
    able = list(filter(permissions.controls, able_now(context)))
    require_able(context, able or mine, "act", "")
    return able


def names_in_line(context: Context, characters: Sequence[Character]) -> str:
    """A long list would outgrow a line, so a whole group goes by its name."""
    stem = stem_of(characters[0].name)
    if (
        characters[1:]
        and not context.names.exactly(f"all {stem}")
        and context.names.members(name_key(stem)) == characters
    ):
        return f"all {stem}"
    return ", ".join(quoted(each.name) for each in characters)


async def attack_line(context: Context, taps: Taps) -> str:
    actors = _actors(context, taps.take())
    context.permissions.require_sight(actors)
    if not (ways := _ways_to_attack(actors)):
        raise Refusal(
            f"{context.viewer.names(actors)} has no saved weapon.",
            example=f"/weapon add {quoted(actors[0].name)}: sword 1d8+2 hit +4",
        )
    who = context.viewer.names(actors)
    saved, swings = taps.pick(f"{who}: attack with what?", ways, unless_obvious=True)
    attackers = [each for each in actors if each.sheet.saved(saved.name)]
    is_area = isinstance(saved, Attack) and any(each.kind in ("area", "avoidance") for each in saved.effects)
    options = await _targets(context, attackers, groups=is_area)
    if not options:
        raise Refusal("There is nobody to attack.", example="/character add Goblin")
    targets = taps.pick(f"{context.viewer.names(attackers)}, {saved.name}: against whom?", options)
    by, versus = names_in_line(context, attackers), names_in_line(context, targets)
    return f"/attack {quoted(saved.name)}{swings} by {by} vs {versus}"


def _ways_to_attack(actors: Sequence[Character]) -> list[tuple[Option, tuple[Attack | Routine, str]]]:
    """Each with the weapon or routine, and any more words that its line needs."""
    ways: dict[int, tuple[Option, tuple[Attack | Routine, str]]] = {}
    for saved in (saved for each in actors for saved in each.sheet.arsenal):
        offered = [(named_option(saved.name, "Full attack" * (saved.name == "full")), "")]
        if isinstance(saved, Attack) and saved.hit[1:]:
            offered.append((named_option(f"{saved.name}, all {len(saved.hit)} swings"), " full"))
        for option, words in offered:
            ways.setdefault(option.value, (option, (saved, words)))
    return list(ways.values())


async def _targets(
    context: Context, attackers: Sequence[Character], *, groups: bool
) -> list[tuple[Option, list[Character]]]:
    """The likeliest first: foes in the order, and of those whoever they last met. The fallen come last."""
    ruleset, fight, first = context.ruleset, context.draft.encounter, attackers[0]
    seated = {seat.character for seat in fight.seats} if fight else set()
    met, own = await _last_met(context, attackers), {each.id for each in attackers}

    def unlikeliness(other: Character) -> tuple[bool, ...]:
        same_side, same_kind = (
            (other.owner is None) == (first.owner is None),
            stem_of(other.name) == stem_of(first.name),
        )
        return has_fallen(ruleset, other), other.id not in seated, same_side, same_kind, other.id not in met

    others = (
        each for each in context.names.everyone() if each.id not in own and (each.id in seated or not each.offstage)
    )
    likely = sorted((each for each in others if not active_conditions(ruleset, each).dead), key=unlikeliness)
    kinds: dict[str, list[Character]] = {}
    for each in likely if groups else ():
        if not has_fallen(ruleset, each):
            kinds.setdefault(stem_of(each.name), []).append(each)
    several = [sorted(kind, key=lambda each: each.id) for kind in kinds.values() if kind[1:]]
    return [(named_option(context.viewer.names(kind)), kind) for kind in several] + [
        (character_option(context, each), [each]) for each in likely
    ]


async def _last_met(context: Context, attackers: Sequence[Character]) -> tuple[int, ...]:
    campaign = context.draft.before
    entries = await context.store.entries(campaign.id, up_to=campaign.last_entry, count=_ENTRIES_SEARCHED)
    blows = (each.account.subjects for each in entries if each.account.acted and not each.undone)
    return next((subjects for subjects in blows if any(each.id in subjects for each in attackers)), ())


def character_option(context: Context, character: Character) -> Option:
    state = brief_state(context.ruleset, character, context.viewer) if character.is_affected else ""
    return Option(character.id, character.name, state)


async def other_line(context: Context, taps: Taps) -> str:
    actors, ruleset = _actors(context, taps.take()), context.ruleset
    names = names_in_line(context, actors)
    lines = {
        name: f"/action {names}: {name}"
        for name, each in ruleset.actions.items()
        if not (each.costs_a_point or each.ends)
    }
    lines |= {name: f"/initiative {name} {names}" for name in ("delay", "ready")}
    options = [(named_option(name, name.capitalize()), line) for name, line in lines.items()]
    return taps.pick(f"{context.viewer.names(actors)}: do what?", options)


async def end_line(context: Context, taps: Taps) -> str:
    fight = context.draft.encounter
    if fight is None or fight.id != taps.take():
        raise Refusal("That fight is over already.", example="/status")
    context.permissions.require_gm("end initiative")
    return taps.pick(f"End the fight, in round {fight.round}?", [(Option(0, "End it"), "/initiative end")])
