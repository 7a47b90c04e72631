"""The manual stays true: its tables are current, its examples play, and its links and paths lead somewhere."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.commands import CATALOG
from bot.formats import rule_file
from bot.rules import schema
from bot.rules.ruleset import Ruleset
from bot.rulesets import built_in
from bot.rulesets.shapes import keys_of
from docs.tables import current
from tests.support.table import GM

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md")))
}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```\n", re.M | re.S)
NOT_COMMANDS = ("/healthz", "/metrics", "/quit", "/var/", "/dev/")


@pytest.mark.parametrize("page", PAGES)
def test_the_tables_are_current(page):
    assert PAGES[page] == current(PAGES[page]), "run make docs"


def examples(text):
    """Lists of lines: those of one paragraph, or of one row. A table's heading may give a line with … to fill."""
    for paragraph in text.split("\n\n"):
        rows = paragraph.strip().split("\n") if paragraph.strip().startswith("|") else [paragraph.replace("\n", " ")]
        frame = re.match(r"\| [\w ]*`(/[^`]*…[^`]*)`", rows[0])
        for row in rows:
            yield [each for each in re.findall("`([^`]+)`", row) if each.startswith("/") and each != "/"]
            if frame and row is not rows[0]:
                yield from ([frame[1].replace("…", each)] for each in re.findall("`([^`]+)`", row.split(" | ")[0]))


async def play(table, lines):
    """Returns the faults. A command that is only named, or has a blank to fill, need only exist."""
    faults = []
    table.dice.reseed()
    for line in (each for each in lines if not each.startswith(NOT_COMMANDS)):
        command, text = CATALOG.split(line)
        if not command or (text and not re.search("…|NAME", text)):
            reply = await table.send(line, GM)
            faults += [f"{line}: {reply.text}"] * (reply.status != "ok")
    return faults


@pytest.mark.parametrize("page", [each for each in PAGES if each != "CHANGELOG.md"])
async def test_every_example_plays(table, page):
    """Each section starts with the page's characters. A fenced block is kept, and other lines are taken back.

    The replies that the README and the first fight show are checked in tests/terminal/test_play.py.
    """
    cast = FENCE.search(PAGES[page if page == "docs/mm3e.md" else "docs/playing.md"])[2]
    await table.play(cast, GM)
    faults = []
    with (
        closing(sqlite3.connect(table.url)) as live,
        closing(sqlite3.connect(":memory:")) as start,
        closing(sqlite3.connect(":memory:")) as so_far,
    ):
        live.backup(start)
        for section in re.split("^#+ (?=[A-Z`])", PAGES[page], flags=re.M):
            start.backup(live)
            if system := re.match(r"`(\w+)`\n", section):
                await table.play(f"campaign system {system[1]}", GM)
            parts = [*FENCE.split(section), "", ""]
            for prose, language, block in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
                live.backup(so_far)
                for lines in filter(None, examples(prose)):
                    faults += await play(table, lines)
                    so_far.backup(live)
                if language == "toml":
                    await table.play("import", GM, file=block)
                elif block.startswith("/") and block != cast:
                    faults += await play(table, block.splitlines())
    assert not faults, "\n".join(faults)


def anchors(text):
    headings = re.findall("^#+ (.*)", FENCE.sub("", text), re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES)
def test_every_link_and_path_exists(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path.read_text("utf-8")), f"{target}#{anchor}"
    paths = re.findall(r"`((?:bot|grammar|tests|deploy|docs|benchmarks|\.ci)/[\w./-]*)`", PAGES[page])
    assert [each for each in paths if not (ROOT / each).exists()] == []


def test_the_source_names_only_pages_that_exist():
    sources = [ROOT / ".env.example", *ROOT.glob("deploy/*"), *ROOT.glob("bot/**/*.py"), *ROOT.glob("grammar/**/*.py")]
    named = {page for each in sources for page in re.findall(r"docs/[\w-]+\.md", each.read_text("utf-8"))}
    assert named <= PAGES.keys()


def all_keys(table):
    for name, key in keys_of(table).items():
        yield from all_keys(key.table) if key.table else (name, *key.choices)


def test_every_key_of_a_rule_file_is_explained_on_its_page_or_in_an_export():
    exports = "".join(rule_file.write(each).decode() for each in built_in())
    comments = re.findall(r"^#.*(?:\n\w+)?", exports, re.M)  # with the key that one stands above
    words = " ".join(" ".join(comments + re.findall("`[^`]+`", FENCE.sub("", PAGES["docs/rule-files.md"]))).split())
    assert {word for word in all_keys(Ruleset) if not re.search(rf"\b{word}\b", words.replace(" # ", " "))} == set()


def test_the_limits_of_a_rule_file_are_listed():
    page = PAGES["docs/rule-files.md"]
    figures = {int(each) for each in re.findall("[0-9]+", page.partition("## Limits")[2])}
    limits = [value for name, value in vars(schema).items() if name.isupper()]
    assert [each for each in limits if each not in figures and each / 1024 not in figures] == []
