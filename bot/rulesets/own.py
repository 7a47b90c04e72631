"""A table's own rule file: all that is checked once, as it comes in, so that no command has to."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from bot.rules import schema
from bot.rules.options import DEFAULT, Data, changed, changes_for, dotted_keys, read_option, value_at
from bot.rules.ruleset import FORMAT, VERSION, Option, Ruleset
from bot.rulesets import SYSTEMS, built_in, own_name, ruleset_for, version1
from bot.rulesets.building import ROOT, built, built_in_data, own_data, parent_data
from bot.rulesets.shapes import fault, plain_data
from bot.rulesets.trait_validation import known_tags
from bot.rulesets.warnings import unmarked_levels
from grammar.near_misses import did_you_mean, near_misses
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.text import UNPRINTABLE, printable, tidy

SYSTEM_NAME = re.compile(rf"[a-z][a-z0-9-]{{0,{schema.WORD - 1}}}")
_PARENTS = (*SYSTEMS, "d20", ROOT)
_FIXED = ("format", "version", "name", "extends", "options")  # that no option may change
_HOLD_TAGS = ("when", "unless", "against", "forbids", "needs", "becomes", "stopped_by", "effects_unless", "unasked")
_DEEPEST, _LONGEST_KEY = 10, 40


def checked_rules(document: Data) -> str:
    """The file as a campaign keeps it, which is JSON text."""
    _check_version(document)
    document = _cleaned(document, "", 0)
    _check_heading(document)
    own_rules = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
    data = own_data(own_rules)
    if len(json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode()) > schema.DATA_BYTES:
        raise Refusal(
            f"Those rules come to over {schema.DATA_BYTES // 1024} KiB with what they extend, not counting "
            "comments. Shorten their words, or leave some out.",
            example="",
        )
    ruleset = built(data)
    _check_changes_count(document, ruleset)
    _check_tags(document, ruleset)
    whole = plain_data(ruleset, defaults=True)
    for name, option in ruleset.options.items():
        _check_option(f"options.{name}", option, data, whole)
    return own_rules


def _check_version(document: Data) -> None:
    if document.get("format") != FORMAT:
        raise Refusal(f'A rule file starts with format = "{FORMAT}", before any [heading].', example="/export rules")
    version = document.get("version")
    if isinstance(version, int | float) and version > VERSION:
        raise fault("version", f"is that of a newer Toughness. This one reads up to version = {VERSION}")
    if type(version) is not int or version < 1:
        raise fault("version", f"must be given at the top, as version = {VERSION}")
    newer = [key for key in (*version1.NEWER_KEYS, "spells") if value_at(document, key) is not None]
    newer += ["traits"] * isinstance(document.get("traits"), dict)
    if version == 1 and newer:
        raise fault(newer[0], f"needs version = {VERSION} at the top")


def _cleaned(value: Any, key: str, depth: int) -> Any:
    """Its text is cleaned as a typed line is."""
    if depth > _DEEPEST:
        raise fault(key, "is nested too deeply")
    if isinstance(value, dict):
        for name in value:
            if not name or name != printable(name) or "." in name or len(name) > _LONGEST_KEY:
                problem = (
                    f"has the key {cited(name)}. A key is up to {_LONGEST_KEY} plain characters, with no full stop"
                )
                raise fault(key or "the top", problem)
        return {name: _cleaned(each, f"{key}.{name}".lstrip("."), depth + 1) for name, each in value.items()}
    if isinstance(value, list):
        return [_cleaned(each, key, depth + 1) for each in value]
    if isinstance(value, str):
        if UNPRINTABLE.search(text := tidy(value)):
            raise fault(key, "holds a character that cannot be shown")
        return text
    if not isinstance(value, int) or abs(value) > 10**9:
        raise fault(key, "must be text or a whole number, and not a date, a fraction or a huge number")
    return value


def _check_heading(document: Data) -> None:
    name, parent = document.get("name"), document.get("extends", ROOT)
    if not isinstance(name, str) or not SYSTEM_NAME.fullmatch(name):
        problem = f"must be given at the top, as one word of up to {schema.WORD} small letters, digits and hyphens"
        raise fault("name", f'{problem}, as in name = "gritty"')
    if name in _PARENTS:
        raise fault("name", f'is that of a built-in system. Choose another, as in name = "my-{name}"')
    if parent not in _PARENTS:
        hint = did_you_mean(str(parent), _PARENTS) or f" It can be {listed(_PARENTS[:-1], 'or')}."
        raise fault("extends", f"must name a built-in system.{hint}")
    for key in _removals("remove", document):
        if value_at(parent_data(document), key) is None:
            raise fault(
                "remove", f'has {cited(key)}, which {parent} does not have. A key is written as "levels.stunned"'
            )


def _check_changes_count(document: Data, ruleset: Ruleset) -> None:
    """A file can name levels and conditions of its own, so these slips would otherwise pass, and change nothing."""
    inherited = changed(parent_data(document), {"remove": document.get("remove", [])})
    levels = inherited.get("levels", {})
    for name in unmarked_levels(ruleset):
        if name not in levels and (hint := did_you_mean(name, levels)):
            raise fault(f"levels.{name}", f"is a new level, and nothing marks it.{hint}")
    for name in document.get("conditions", {}):
        if name in ruleset.levels:
            raise fault(f"conditions.{name}", f"does nothing, as a level has that name. Change levels.{name}")
    for key in _empty_tables(document):
        if key.count(".") > 1 and value_at(inherited, key):
            raise fault(key, f'is empty, so keeps what it inherits. To clear it, put remove = ["{key}"] at the top')


def _check_tags(document: Data, ruleset: Ruleset) -> None:
    """A table may have tags of its own, but one that is a slip from a known one would quietly never hold."""
    known = known_tags(ruleset).union(tag for name in SYSTEMS for _, tag in _tags(built_in_data(name)))
    for key, tag in _tags(document):
        if tag not in known and len(tag) > 4 and (close := near_misses(tag, sorted(known), slips=1)):
            raise fault(key, f"has {cited(tag)}, which is not a tag. Did you mean {close[0]}?")


def _tags(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each tag that some rules ask about, with its key."""
    if isinstance(value, list):
        yield from (tag for each in value for tag in _tags(each, key))
    elif key.rpartition(".")[2] in _HOLD_TAGS:
        yield from ((key, str(tag)) for tag in (value if isinstance(value, dict) else [value]))
    elif isinstance(value, dict):
        yield from (tag for name, each in value.items() for tag in _tags(each, f"{key}.{name}".lstrip(".")))


def _empty_tables(data: Data) -> Iterator[str]:
    for key, value in data.items():
        if isinstance(value, dict):
            yield from (f"{key}.{inner}" for inner in _empty_tables(value)) if value else [key]


def _removals(key: str, changes: Data) -> list[str]:
    removed = changes.get("remove", [])
    if not isinstance(removed, list) or not all(isinstance(each, str) for each in removed):
        raise fault(key, 'must be a list of keys, as in ["levels.stunned"]')
    return removed


def _check_option(key: str, option: Option, data: Data, whole: Data) -> None:
    """`whole` has every key of the rules, and `data` only those that are stated."""
    way_out = f'To do without an option that is inherited, put remove = ["{key}"] at the top.'
    if bool(option.choices) == bool(option.sets):
        raise fault(key, "needs either choices or sets")
    touched = [each for keys in option.sets for each in keys]
    if stray := [each for each in touched if type(value_at(whole, each)) is not int]:
        raise fault(f"{key}.sets", f"has {cited(stray[0])}, which is not a number in these rules. {way_out}")
    for value, changes in option.choices.items():
        if not SYSTEM_NAME.fullmatch(value) or value == DEFAULT:
            raise fault(f"{key}.choices", f"has {cited(value)}. A choice is one word in lower case, other than default")
        touched += [*changes, *_removals(f"{key}.choices.{value}.remove", changes)]
    if fixed := [each for each in touched if each.partition(".")[0] in _FIXED]:
        raise fault(key, f"cannot change {cited(fixed[0])}")
    if read_option(option, option.example) is None:
        raise fault(f"{key}.example", "must be one of its choices, or numbers from its low to its high")
    for value in option.choices or ["/".join([str(end)] * len(option.sets)) for end in (option.low, option.high)]:
        try:
            built(changed(data, changes_for(option, value)))
        except Refusal as refusal:
            raise Refusal(f"{refusal.message} That is with {key} set to {value}. {way_out}", example="") from None


def options_kept(options: Mapping[str, str], own_rules: str) -> dict[str, str]:
    """The house rules that outlast an import. One that would overrule what the file itself says does not."""
    document, own = json.loads(own_rules), ruleset_for(own_name(own_rules), None, own_rules)

    def stays(name: str, value: str) -> bool:
        option = own.options.get(name)
        if option is None or read_option(option, value) != value:
            return any(name in each.options and read_option(each.options[name], value) for each in built_in())
        overruled = changed(document, changes_for(option, value))
        return all(value_at(overruled, key) == value_at(document, key) for key in dotted_keys(document))

    return {name: value for name, value in options.items() if stays(name, value)}
