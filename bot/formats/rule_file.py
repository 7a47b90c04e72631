"""A rule file: a system as commented TOML. Its keys are the classes of `bot/rules/ruleset.py`."""

import re
import textwrap
import tomllib
from collections.abc import Iterator
from typing import Any

import tomlkit
from tomlkit.items import Table

from bot.rules import schema
from bot.rules.ruleset import Level, Ruleset
from bot.rules.traits import ConditionRule, Maneuver, Modifier, Trait
from bot.rulesets import SYSTEMS
from bot.rulesets.building import roll_summary
from bot.rulesets.own import checked_rules
from bot.rulesets.shapes import Key, keys_of, plain_data
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.text import APOSTROPHES, DASHES, QUOTES

_SIGNS = re.compile(r"^[ \t]*(?:format[ \t]*[=:].*toughness.rules|extends[ \t]*=|\[roll\][ \t]*$)", re.I | re.M)
_OPENING = (
    "A damage system for Toughness. Change what you like, and give the file to /import. /undo takes that back.",
    "A line that starts with # is a comment. Meanings are only words, so when you change a number, change them too.",
)
_WIDTH = 110


def is_rule_file(text: str, filename: str) -> bool:
    return filename.lower().endswith(".toml") or bool(_SIGNS.search(text[: schema.FILE_BYTES]))


def read(text: str) -> str:
    """The rules, as a campaign keeps them."""
    if len(text) > schema.FILE_BYTES:
        raise Refusal(f"A rule file can be at most {schema.FILE_BYTES // 1024} KiB.", example="")
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _unreadable(text, str(error)) from None
    except (RecursionError, ValueError):
        raise Refusal("That rule file is nested too deeply, or has a number that is far too long.") from None
    return checked_rules(document)


def _unreadable(text: str, error: str) -> Refusal:
    reason, _, place = error.rpartition(" (at ")
    found = re.match(r"line ([0-9]+)", place)
    line = text.split("\n")[int(found[1]) - 1] if found else text.rstrip().rpartition("\n")[2]
    if re.search(f"[{QUOTES}{APOSTROPHES}{DASHES}\u00a0]", line):
        advice = "Use straight quotes, a plain minus and plain spaces, which a word processor may have changed."
    elif "twice" in reason or "overwrite" in reason:
        advice = "Each key, and each [heading], can be given only once."
    elif re.search(r"=\s*(?:True|TRUE|False|FALSE|[Yy]es|[Nn]o)\b", line):
        advice = "Write true and false in lower case."
    else:
        advice = 'A line is key = value, with words in "quotes" and a list in [square, brackets].'
    where = f"Line {found[1]}" if found else "The end"
    return Refusal(f"{where} of the rule file cannot be read: {cited(line)}. {advice}", example="")


def write(ruleset: Ruleset) -> bytes:
    """The whole system, with its house rules worked in, so that what is deleted from the file is gone."""
    document, data = tomlkit.document(), _stated(ruleset)
    _comment(document, *_OPENING)
    for name, key in keys_of(Ruleset).items():
        if name in data:
            if name != "version":
                document.add(tomlkit.nl())
            if name == "roll":  # the last place for a key that is under no heading
                _comment(document, "Every system has some options unless it removes them. This has only those below.")
                document.add("remove", ["options"]).add(tomlkit.nl())
            _comment(document, *_notes(name, key))
            document.add(name, _section(getattr(ruleset, name), data[name], key))
    return re.sub(r"\n\n+(?=\n)|(?<=\n)(#[^\n]*\n)\n(?=\[)", r"\1", document.as_string()).encode()


def _stated(ruleset: Ruleset) -> dict[str, Any]:
    """What follows from other keys is left out, so that it goes on following them."""
    data = plain_data(ruleset, defaults=False)
    if "conditions" in data:  # a level comes before a condition of its name, so editing that would do nothing
        data["conditions"] = {name: each for name, each in data["conditions"].items() if name not in ruleset.levels}
    if ruleset.name in SYSTEMS:
        data["name"] = f"my-{ruleset.name}"
    derived = {"title": ruleset.name, "summary": roll_summary(ruleset), "milestones": {"out": list(ruleset.fallen)}}
    dropped = ("title", "summary", "suits") if ruleset.name in SYSTEMS else ()
    return {key: value for key, value in data.items() if key not in dropped and derived.get(key) != value}


def _notes(name: str, key: Key) -> list[str]:
    """A table of many entries has its keys explained once, above them all."""
    notes = [_about(key)] if key.about else []
    if key.table and (key.is_named or name in ("rest", "offers")):
        notes += _legend(key.table)
    return notes


def _legend(table: type, path: str = "") -> Iterator[str]:
    """The manual leaves the finer keys to these comments, so they reach into every inner table."""
    shared = {Level: keys_of(ConditionRule), Maneuver: keys_of(Trait), Trait: keys_of(Trait)}.get(table, {})
    for name, key in keys_of(table).items():
        if name not in shared:
            yield f"  {path}{name}: {_about(key)}".removesuffix(": ")
            if key.table and (key.table is not Modifier or path + name == "modifiers"):
                yield from _legend(key.table, f"{path}{name}.")
    if shared:
        yield f"  and the keys of a condition{', from meaning to in_totals' * (table is not Level)}"


def _about(key: Key) -> str:
    return key.about + f". One of: {listed(key.choices, 'or')}" * bool(key.choices)


def _comment(container: Table | tomlkit.TOMLDocument, *notes: str) -> None:
    for note in notes:
        for line in textwrap.wrap(note, _WIDTH, subsequent_indent="    " * note.startswith(" ")):
            container.add(tomlkit.comment(line))


def _section(rule: Any, value: Any, key: Key) -> Any:
    if key.table and not key.is_named and isinstance(value, dict):
        return _explained_table(rule, keys_of(key.table))
    if key.table and key.is_named:
        return {name: _entry(each) for name, each in value.items()}
    return value


def _explained_table(rule: object, keys: dict[str, Key]) -> Table:
    """Every key, even at its default, so that a reader sees what can be changed."""
    table = tomlkit.table()
    for name, value in plain_data(rule, defaults=True).items():
        inner = keys[name].table
        _comment(table, _about(keys[name]), *(_legend(inner) if inner else ()))
        if value is None:
            _comment(table, f"{name} = {tomlkit.item((keys[name].choices or (1,))[-1]).as_string()}")
        else:
            _add_dotted(table, [name], value)
    return table


def _entry(data: dict[str, Any]) -> Table:
    table = tomlkit.table()
    for name, value in data.items():
        if name == "choices":
            _add_dotted(table, [name], value)
        else:
            table.add(name, _inline(value))
    return table


def _add_dotted(table: Table, steps: list[str], value: Any) -> None:
    if isinstance(value, dict) and value:
        for name, inner in value.items():
            _add_dotted(table, [*steps, name], inner)
    elif value is not None:
        table.add(tomlkit.key(steps), _inline(value))


def _inline(value: Any) -> Any:
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array.multiline(len(value) > 1 and isinstance(value[0], dict))
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({name: _inline(each) for name, each in value.items()})
    return table
