"""Writes the manual's tables from the data that `/help` is made from. Run it with `make docs`.

A page asks for one with `<!-- table: KIND ARGUMENTS -->`, and all from there to `<!-- end -->` is replaced.
"""

import re
import tomllib
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from bot.commands import CATALOG
from bot.replies.traits import spell_words, trait_figures
from bot.rules.ruleset import Ruleset
from bot.rules.traits import Trait
from bot.rulesets import ruleset_for
from grammar.lexicon.meanings import MEANINGS

DOCS = Path(__file__).parent
Rows = Iterable[tuple[str, str]]  # a word, and what it does
_TABLE = re.compile(r"(<!-- table: (\w+)(.*?) -->\n).*?(<!-- end -->)", re.DOTALL)


def commands() -> Rows:
    return ((f"/{name}", f"{command.summary}.") for name, command in sorted(CATALOG.commands.items()))


def keywords(*keys: str) -> Rows:
    """Each key is one of meanings.toml: a role, or ROLE:word. An underscore in the word stands for a space."""
    words = tomllib.loads((DOCS.parent / "grammar/lexicon/words.toml").read_text("utf-8"))
    roles = ChainMap(words["roles"], *words["features"].values())
    for role, _, word in (key.partition(":") for key in keys):
        word = word.replace("_", " ")
        for each in [word] if word else [entry.split("|")[0].lstrip("~") for entry in roles[role]]:
            yield each, MEANINGS[f"{role}:{word}" if word else role].does


def rules(system: str, kind: str, but: str = "") -> Rows:
    """A system's conditions, traits, maneuvers or actions, less those that the system `but` has alike."""
    ruleset, known = ruleset_for(system), set(rules(but, kind)) if but else set()
    by_actions = {action.gives for action in ruleset.actions.values()}
    for name, row in sorted(getattr(ruleset, kind).items()):
        if kind == "conditions" and (not row.listed or name in ruleset.spells or name in by_actions):
            continue
        if kind == "traits" and not row.meaning:  # the name says all, as in immune fire
            continue
        if kind == "actions":
            row = Trait(row.meaning) if row.meaning else ruleset.rules[row.gives]
        if kind == "traits":  # as /help spells it, since a sheet does not take "defensive" alone
            name = next((each for each in row.spellings if each.startswith(f"{name} ")), name)
        if (does := _does(ruleset, name, row)) and (name, does) not in known:
            yield name, does


def spells(system: str) -> Rows:
    ruleset = ruleset_for(system)
    for name, spell in sorted(ruleset.spells.items()):
        does = re.sub(r"energy, which [^.]*", "energy", spell_words(spell))  # the page says that once
        if spell.gives == name:
            buff = _does(ruleset, name, ruleset.conditions[name])
            does = does.replace(f"It gives {name}.", buff).replace(f"It gives {name}, and", f"{buff} It gives")
        yield name, does


def _does(ruleset: Ruleset, name: str, row: Trait) -> str:
    worked = trait_figures(ruleset, row)
    if not row.meaning:
        return " ".join(worked)
    return " ".join([row.meaning, *(each for each in worked if each.startswith(("It lasts", "It cancels")))])


def _lines(heads: tuple[str, str], rows: Rows) -> Iterator[str]:
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for word, does in rows:
        alike[does].append(f"`{word}`")
    yield from (f"| {heads[0]} | {heads[1]} |\n", "|---|---|\n")
    yield from (f"| {', '.join(words)} | {does} |\n" for does, words in alike.items())


def current(page: str) -> str:
    """The page, with each of its tables as the data has it now."""
    kinds = {
        "commands": ("Command", "Does", commands),
        "keywords": ("Word", "Meaning", keywords),
        "rules": ("Word", "Effect", rules),
        "spells": ("Spell", "Effect", spells),
    }

    def fill(found: re.Match[str]) -> str:
        *heads, rows = kinds[found[2]]
        return found[1] + "".join(_lines(heads, rows(*found[3].split()))) + "\n" + found[4]

    return _TABLE.sub(fill, page)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(current(path.read_text("utf-8")), "utf-8")
