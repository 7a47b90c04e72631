"""The pages on rule files stay true: their examples import, their replies are real, and no key is left out."""

import re
from pathlib import Path

import pytest

from bot.rules import ruleset_limits
from bot.rules.ruleset import Ruleset
from bot.rulesets.shapes import keys_of

DOCS = Path(__file__).parents[2] / "docs"
KEYS = (DOCS / "rule-file-keys.md").read_text("utf-8")


def sections(page):
    """The fenced blocks of each section that has any, as (language, text)."""
    parts = (DOCS / page).read_text("utf-8").split("\n## ")
    return [found for part in parts if (found := re.findall(r"^```(\w*)\n(.*?)^```", part, re.M | re.S))]


@pytest.mark.parametrize("blocks", [*sections("rule-files.md"), *sections("true20-and-injury.md")])
async def test_examples_import_and_give_the_replies_shown(table, blocks):
    for language, text in blocks:
        if language == "toml":
            imported = await table.play("import", file=text)
        for line, shown in re.findall(r"^> /(.*)\n((?:[^>].*\n)*)", text, re.M):
            reply = imported if line.startswith("import") else await table.play(line)
            said = re.sub(r"entered by [^)]*", "entered by the terminal", reply.text)
            assert all(part.strip() in said for part in shown.split("…")), said


def all_keys(table):
    for name, key in keys_of(table).items():
        yield from (name, *key.choices, *(all_keys(key.table) if key.table else ()))


def test_every_key_and_every_value_is_listed():
    quoted = " ".join(re.findall("`[^`]+`", KEYS))
    assert [word for word in all_keys(Ruleset) if not re.search(rf"\b{word}\b", quoted)] == []


def test_the_limits_are_listed():
    figures = {int(each) for each in re.findall("[0-9]+", KEYS.partition("## Limits")[2])}
    limits = [value for name, value in vars(ruleset_limits).items() if name.isupper()]
    assert [each for each in limits if each not in figures and each / 1024 not in figures] == []
