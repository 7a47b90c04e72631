"""From typed words to characters. A name is never guessed: a doubt becomes a question."""

import re
from collections.abc import Callable
from typing import TypeVar

from bot.game.table import Table
from bot.rules.character import Character
from bot.rules.conditions import standing
from bot.sheets import bestiary
from grammar import limits
from grammar.near_misses import near_misses
from grammar.nodes import Run
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal
from grammar.text import name_key, quoted

T = TypeVar("T")
Tail = Callable[[Run], T]
_EVERYONE = ("all", "everyone", "everybody")
_CHOICES = 10
_GROUPS = 12
_GUESSES = 6  # words; looking for near misses is slow, so it is not tried on every split of a long line


class StillTheName(Refusal):
    """Raised by a tail's reader for words that make no sense there, and so probably belong to the name."""

    def __init__(self) -> None:
        super().__init__("")


def find(table: Table, name: Run, *, summon: bool = False) -> Character:
    """With `summon`, the result may be a bestiary creature that has not been added yet. Its id is 0."""
    if not name:
        raise Refusal("Say which character.", at=name.at)
    found = _candidates(table, name, summon)
    if len(found) == 1:
        return found[0]
    if found:
        labels = [character.name if character.id else f"a new {character.name}" for character in found]
        choices = [_choice(name, label, character.name) for label, character in zip(labels, found, strict=True)]
        if len(_group_members(table, name.key)) > 1:
            choices.insert(0, Choice(f"all {name.text}", name.at.replaced(f"all {name.at.text}")))
        message = f"{cited(name.text)} could be {listed(labels, 'or')}. Which one?"
        raise Refusal(message, at=name.at, choices=choices[: _CHOICES - 1] + choices[_CHOICES - 1 :][-1:])
    raise _unknown(table, name, summon)


def _choice(name: Run, label: str, exact: str) -> Choice:
    return Choice(label, name.at.replaced(quoted(exact)))


def _candidates(table: Table, name: Run, summon: bool) -> list[Character]:
    key = name.key
    if key in table.names:
        return [table.characters[table.names[key]]]
    found = []
    if key and not name.quoted:  # quotes mean exactly this name
        starting = (known for known in table.names if known.startswith(key))
        keys = (table.names[known] for known in starting if not (key[-1].isdigit() and known[len(key)].isdigit()))
        found = [table.characters[key] for key in sorted(keys)]
    if summon and (creature := bestiary.creature(key)):
        found += [here] if (here := table.named(creature.name)) and here not in found else [] if here else [creature]
    return found


def _near(table: Table, name: Run, summon: bool) -> list[str]:
    known = [character.name for character in table.characters.values()]
    bare = re.sub("^(?:the|an?) ", "", name.key)
    close = near_misses(bare, known) or [each for each in known if bare in name_key(each).split()]
    stems = close or near_misses(bare, (each.rpartition(" ")[0] for each in known))
    close = close or [each for each in known if each.rpartition(" ")[0] in stems]
    return close[:_CHOICES] or (near_misses(bare, bestiary.names()) if summon else [])


def _unknown(table: Table, name: Run, summon: bool) -> Refusal:
    message = f"Nobody here is called {cited(name.text)}."
    if close := _near(table, name, summon):
        choices = [_choice(name, each, each) for each in close]
        return Refusal(f"{message} Did you mean {listed(close, 'or')}?", at=name.at, choices=choices)
    if joiner := next((word for word in name.words[1:-1] if word.spells("and", "&")), None):
        example = joiner.at.replaced(",").replace(" ,", ",")
        return Refusal(f"{message} Put commas between several names.", at=joiner.at, example=example)
    stats = "" if bestiary.creature(name.key) else " toughness 4"
    shown = name.at.text if len(name.text) <= limits.NAME else "Knight"
    return Refusal(f"{message} Add them first.", at=name.at, example=f"/character add {shown}{stats}")


def _group_members(table: Table, stem: str) -> list[Character]:
    for singular in (stem, stem.removesuffix("s"), stem.removesuffix("es"), re.sub("ves$", "f", stem)):
        pattern = re.compile(re.escape(singular) + r"(?: #?\d+)?")
        if keys := sorted(key for name, key in table.names.items() if pattern.fullmatch(name)):
            return [table.characters[key] for key in keys]
    return []


def _group(table: Table, name: Run) -> list[Character] | None:
    """Who `all` or `all Goblin` stands for; None if the words are not of that kind."""
    if not name or not name.words[0].spells(*_EVERYONE) or name.key in table.names:
        return None
    if not name[1:]:
        return list(table.characters.values())
    members = _group_members(table, name[1:].key)
    # In "all Goblin 2 stun" the 2 is a count, because Goblin 2 alone is no group.
    return [] if len(members) == 1 and name.words[-1].text.isdigit() else members


def find_several(table: Table, name: Run, *, summon: bool = False, in_fight: bool = False) -> list[Character]:
    """One character, or a group. With `in_fight`, a group leaves out the dead and the offstage."""
    group = _group(table, name)
    if group is None:
        return [find(table, name, summon=summon)]
    if not group:
        raise Refusal(f"{cited(name.text)} matches nobody here.", at=name.at, example="/character add Goblin x4")
    if in_fight and not (group := present(table, group)):
        raise Refusal(f"Everyone in {cited(name.text)} is dead or offstage.", at=name.at, example="/status")
    return group


def present(table: Table, characters: list[Character]) -> list[Character]:
    return [each for each in characters if not each.offstage and not standing(table.system, each).dead]


def _exists(table: Table, name: Run) -> bool:
    return name.key in table.names or bool(_group(table, name))


def split_name(table: Table, run: Run, tail: Tail[T], *, summon: bool = False) -> tuple[Run, T]:
    """Split words into a name and what `tail` makes of the rest, as in `Goblin 2 stun`."""
    if not run:
        raise Refusal("Say which character.", at=run.at)
    sizes = _name_sizes(table, run)
    errors: list[Refusal] = []

    def readings(candidates: list[int]) -> list[tuple[Run, T]]:
        found = []
        for size in candidates:
            try:
                found.append((run[:size], tail(run[size:])))
            except StillTheName:
                continue
            except Refusal as refusal:
                errors.append(refusal)
        return found

    exact = [size for size in sizes if _exists(table, run[:size])]
    if found := readings(exact):
        if len(found) > 1:
            choices = [_choice(name, name.text, name.text) for name, _ in found if name.key in table.names]
            raise Refusal("That can be read in more than one way. Put the name in quotes.", at=run.at, choices=choices)
        return found[0]
    partial = [size for size in sizes if size > max(exact, default=0) and _starts_a_name(table, run, size, summon)]
    if found := readings(partial):
        return found[0]
    if errors:
        raise errors[0]
    # Nobody has the name. The likeliest reading goes on, so that the refusal can offer near misses.
    unknown = [size for size in sizes[-_GUESSES:] if not _starts_a_name(table, run, size, summon, numbered=True)]
    guesses = [name for name, _ in readings(unknown)]
    guess = next((name for name in guesses if _near(table, name, summon)), guesses[-1] if guesses else run)
    raise _unknown(table, guess, summon)


def _name_sizes(table: Table, run: Run) -> list[int]:
    """How many words the name could be, longest first. A colon ends it, unless the name itself has one."""
    head = _first_listed(table, run)[0]
    last_colon = max((index for index, word in enumerate(head.words) if word.spells(":")), default=0)
    longest = min(len(head), max(_GUESSES, *(name.count(" ") + 2 * name.count(":") + 3 for name in [*table.names, ""])))
    return [size for size in range(longest, max(last_colon, 1) - 1, -1) if not run.words[size - 1].spells(":", ",")]


def _starts_a_name(table: Table, run: Run, size: int, summon: bool, *, numbered: bool = False) -> bool:
    name = run[:size]
    if (group := _group(table, name)) is not None:
        return bool(group) or not name.words[-1].text.isdigit()
    found = _candidates(table, name, summon)
    if not numbered and run[size:] and run.words[size].text.isdigit():
        # With only Goblin 1 here, "Goblin 4 stun" is a missing goblin, and not four hits on that one.
        return bool(found) and not any(name_key(each.name).split()[-1].lstrip("#").isdigit() for each in found)
    return bool(found)


def split_list(
    table: Table, run: Run, tail: Tail[T], *, summon: bool = False, in_fight: bool = False, whole_wins: bool = False
) -> tuple[list[Character], T]:
    """Names with commas between them, and then a tail. With `whole_wins`, a name that needs no tail is not split."""
    found: list[list[Character]] = []
    _refuse_repeated_groups(run)
    while True:
        head, rest = _first_listed(table, run)
        if whole_wins and run and _exists(table, run):
            name, result = run, tail(run[len(run) :])
            break
        if rest and head and (_group(table, head) or _candidates(table, head, summon)):
            found.append(find_several(table, head, summon=summon, in_fight=in_fight))
            run = rest
            continue
        name, result = split_name(table, run, tail, summon=summon)
        break
    found.append(find_several(table, name, summon=summon, in_fight=in_fight))
    return _each_once(found), result


def listed_pieces(run: Run) -> list[Run]:
    """For lists in which each name has a tail of its own."""
    _refuse_repeated_groups(run)
    return run.between_commas()


def _refuse_repeated_groups(run: Run) -> None:
    """A group is a pass over the whole campaign, so a line cannot hold hundreds."""
    if sum(word.spells(*_EVERYONE) for word in run.words) > _GROUPS:
        raise Refusal(f"A line can name at most {_GROUPS} groups.", at=run.at)


def _first_listed(table: Table, run: Run) -> tuple[Run, Run | None]:
    """Split at the first comma that is not part of a name such as `Brute, the Elder`."""
    head, rest = run.at_comma()
    if rest:
        inside = max(
            (size for size in range(len(head), min(len(run), 16) + 1) if run[:size].key in table.names), default=0
        )
        more, rest = run[inside:].at_comma()
        head = run[: inside + len(more)]
    return head, rest


def _each_once(groups: list[list[Character]]) -> list[Character]:
    named = [group[0].name for group in groups if len(group) == 1]
    if twice := next((name for name in named if named.count(name) > 1), None):
        raise Refusal(f"{twice} is named twice. Name each character once.")
    return list({character.name: character for group in groups for character in group}.values())


def nothing_more(rest: Run) -> None:
    if rest:
        raise StillTheName


def find_list(table: Table, run: Run, *, summon: bool = False, in_fight: bool = False) -> list[Character]:
    return split_list(table, run, nothing_more, summon=summon, in_fight=in_fight, whole_wins=True)[0]


def numbered_names(table: Table, stem: str, count: int) -> list[str]:
    """`Goblin 1` onwards, or the numbers that follow those in use."""
    pattern = re.compile(re.escape(name_key(stem)) + r" ([0-9]+)")
    last = max((int(found[1]) for name in table.names if (found := pattern.fullmatch(name))), default=0)
    return [f"{stem} {number}" for number in range(last + 1, last + count + 1)]


def group_template(table: Table, stem: str) -> Character | None:
    return next(reversed(_group_members(table, name_key(stem))), None)


def could_start_list(table: Table, run: Run) -> bool:
    """Whether the words are names rather than an attack: they open with one, or a slip for one, and hold no damage."""
    head = run.at_comma()[0]
    head = head[:-1] if head[1:] and re.fullmatch(r"[x*][0-9]+", head.words[-1].key) else head
    if not head:
        return False
    if _exists(table, head) or _group_members(table, head.key) or bestiary.creature(head.key):
        return True
    armed = any(
        name_key(weapon.name) == head.key for each in table.characters.values() for weapon in each.sheet.weapons
    )
    return not armed and head.key[0].isalpha() and bool(_candidates(table, head, True) or _near(table, head, True))
