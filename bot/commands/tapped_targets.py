"""Who acts in a tapped turn, whom they may aim at, and how a line names them."""

from collections.abc import Sequence

from bot.game.acting import able_now, require_able
from bot.game.context import Context
from bot.game.taps import Options, Taps, named_option
from bot.replies.characters import brief_state
from bot.replies.reply import Option
from bot.rules.active_conditions import active_conditions, has_fallen
from bot.rules.characters import Character
from bot.rules.naming import stem_of
from bot.storage.entries import LogText
from grammar.refusal import Refusal
from grammar.syntax import Name, Names
from grammar.text import name_key

_ENTRIES_SEARCHED = 40


def whose_turn(context: Context, key: int) -> list[Character]:
    """Those who share that character's turn, and whom the caller may play."""
    fight = context.draft.encounter
    if fight is None or key not in fight.acting:
        raise Refusal("That turn is over already.", example="/status")
    up = [context.draft.characters[each] for each in fight.acting]
    mine = list(filter(context.permissions.controls, up))
    context.permissions.require_control(mine or up, "play its turn")
    return mine


def able_among(context: Context, characters: Sequence[Character]) -> list[Character]:
    """Of those whose turn it is. If none can act, the refusal says why."""
    able = list(filter(context.permissions.controls, able_now(context)))
    require_able(context, able or characters, "act")
    return able


def names_in_line(context: Context, characters: Sequence[Character]) -> Names:
    """A long list would outgrow a line, so a whole group goes by its name."""
    stem = stem_of(characters[0].name)
    if (
        characters[1:]
        and not context.names.exactly(f"all {stem}")
        and context.names.members(name_key(stem)) == characters
    ):
        return (Name(f"all {stem}"),)
    return tuple(Name(each.name, True) for each in characters)


def character_option(context: Context, character: Character) -> Option:
    state = brief_state(context.ruleset, character, context.viewer) if character.is_affected else ""
    return Option(character.id, character.name, state)


def pick_one(context: Context, taps: Taps, question: str, among: Sequence[Character], *, ask: bool = True) -> Character:
    """Unless told to `ask`, the only one goes without saying."""
    return taps.pick(question, [(character_option(context, each), each) for each in among], unless_obvious=not ask)


async def lately(context: Context) -> list[LogText]:
    """What has been done in the last few turns, the newest first."""
    entries = await context.latest_entries(_ENTRIES_SEARCHED)
    return [each.account for each in entries if each.account.acted and not each.undone]


def _present(context: Context) -> dict[bool, list[Character]]:
    """The living who are on stage, by whether they are in the order."""
    fight = context.draft.encounter
    seated = {seat.character for seat in fight.seats} if fight else set()
    present: dict[bool, list[Character]] = {True: [], False: []}
    for each in context.names.everyone():
        if (each.id in seated or not each.offstage) and not active_conditions(context.ruleset, each).dead:
            present[each.id in seated].append(each)
    return present


def _on_one_side(one: Character, other: Character) -> bool:
    return (one.owner is None) == (other.owner is None)


async def foes_first(context: Context, actors: Sequence[Character]) -> list[Character]:
    """Everyone else: foes in the order, and of those whoever they hold or last met. The fallen come last."""
    first, own = actors[0], {each.id for each in actors}
    met = next((each.subjects for each in await lately(context) if not own.isdisjoint(each.subjects)), ())
    tied = {each.other for each in first.conditions}

    def unlikeliness(other: Character) -> tuple[bool, ...]:
        is_kin = stem_of(other.name) == stem_of(first.name)
        return _on_one_side(first, other), is_kin, other.id not in tied, other.id not in met

    others = (each for part in _present(context).values() for each in sorted(part, key=unlikeliness))
    return sorted((each for each in others if each.id not in own), key=lambda each: has_fallen(context.ruleset, each))


def friends_first(context: Context, helper: Character, *, hurt_first: bool = False) -> list[Character]:
    """With the helper among them."""
    marks = context.ruleset.levels

    def unlikeliness(other: Character) -> tuple[bool, ...]:
        is_hurt = context.viewer.sees(other) and active_conditions(context.ruleset, other).has_any(marks)
        return not _on_one_side(helper, other), hurt_first and not is_hurt, other.id != helper.id

    return sorted((each for part in _present(context).values() for each in part), key=unlikeliness)


def target_options(context: Context, likely: Sequence[Character], *, groups: bool) -> Options[list[Character]]:
    """With `groups`, each kind and the party can be chosen at one tap."""
    kinds: dict[str, list[Character]] = {}
    for each in likely if groups else ():
        if not has_fallen(context.ruleset, each):
            for kind in (stem_of(each.name), *[""] * (each.owner is not None)):
                kinds.setdefault(kind, []).append(each)
    several = (sorted(kind, key=lambda each: each.id) for kind in kinds.values() if kind[1:])
    wholes = {named_option(context.viewer.names(kind)): kind for kind in several}
    return [*wholes.items(), *((character_option(context, each), [each]) for each in likely)]


def targets_in_line(context: Context, picked: Sequence[list[Character]]) -> Names:
    """One who is chosen both alone and with a group is a target once."""
    targets = {each.id: each for group in picked for each in group}
    return names_in_line(context, list(targets.values()))
