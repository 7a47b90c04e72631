"""The installed `toughness play`."""

import json
import os
import pty
import re
import resource
import select
import subprocess
from pathlib import Path

import pytest

from tests.support.process import PROGRAM, environment
from tests.support.table import HERE


@pytest.fixture
def run(tmp_path):
    def run(lines, *arguments, **settings):
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            input=lines if isinstance(lines, bytes) else lines.encode(),
            capture_output=True,
            cwd=tmp_path,
            env=environment(tmp_path, **settings),
            timeout=60,
            check=True,
        )
        return [json.loads(line) for line in done.stdout.splitlines()] if "--json" in arguments else done

    return run


def test_json_gives_one_line_for_each_line(run):
    replies = run(b"\xef\xbb\xbf/attack 4d6+2 lethal vs Ogre\r\n\nnonsense\nroll 1 \xff\nSTATUS", "play", "--json")
    assert [reply["ok"] for reply in replies] == [True, False, False, False, True]
    assert (replies[0]["data"]["bonus"], replies[4]["data"]["characters"][0]["name"]) == (16, "Ogre")


@pytest.mark.parametrize("page", ["README.md", "docs/first-fight.md"])
def test_the_replies_in_the_manual_are_real(run, page):
    shown = re.findall(r"^> (.*\n)((?:[^`\n].*\n)+)", (Path(__file__).parents[2] / page).read_text("utf-8"), re.M)
    lines, replies = zip(*shown, strict=True)
    assert run("".join(lines), "play", "--seed", 7).stdout.decode().strip() == "\n".join(replies).strip()


def test_the_version_is_the_newest_in_the_changelog(run):
    newest = re.search(r"^## (.*)", (Path(__file__).parents[2] / "CHANGELOG.md").read_text("utf-8"), re.M)[1]
    assert run("", "--version").stdout.decode().split() == ["toughness", newest]


def test_with_no_seed_the_dice_do_not_repeat(run):
    """The manual's replies show that with one they do."""
    assert run("roll 9x 1d1000", "play", "--json") != run("roll 9x 1d1000", "play", "--json")


async def test_channel_opens_that_channels_campaign_as_its_gm(run, table):
    await table.play("campaign gm me\ncharacter add Ogre hidden", user=5)
    [reply] = run(
        "attack +1 stun vs Ogre", "play", "--json", "--db", f"sqlite:///{table.url}", "--channel", HERE.channel
    )
    assert "11 Toughness" in reply["text"]


def test_with_no_token_it_says_so_and_plays_without_discord_py(run, tmp_path):
    done = run("odds 2d6\n", pythonprofileimporttime=1)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert b"No DISCORD_TOKEN" in done.stderr
    assert "lark" in imported
    assert "discord" not in imported
    assert " 7  16.7% ████" in done.stdout.decode()
    assert len(list(tmp_path.rglob("toughness/toughness.db"))) == 1


def test_files_go_out_and_come_in_and_nothing_is_overwritten(run, tmp_path):
    lines = "character add Ogre\nexport\nexport\nexport my party.csv\nexport my party.csv\nimport main.json\n"
    replies = run(lines + "import 'my party.csv' copy\nimport missing.txt", "play", "--json")
    assert [reply["ok"] for reply in replies] == [True, True, True, True, False, False, True, False]
    assert "/import main.json replace" in replies[5]["text"]
    assert {path.name for path in tmp_path.glob("m*")} == {"main.json", "main-2.json", "my party.csv"}


async def test_an_export_that_fails_leaves_no_file(table, tmp_path):
    await table.play("character add Troll x200")
    done = subprocess.run(
        [PROGRAM, "play", "--db", table.url, "--channel", str(HERE.channel)],
        input=b"export saved.json",
        capture_output=True,
        cwd=tmp_path,
        env=environment(tmp_path),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)),  # as a disk that fills up
    )
    assert b"could not write" in done.stdout
    assert not (tmp_path / "saved.json").exists()


def test_the_prompt_has_lines_to_try_completion_colour_and_history(tmp_path):
    controller, terminal = pty.openpty()
    settings = environment(tmp_path, term="xterm-256color", prompt_toolkit_no_cpr=1, no_color="")
    process = subprocess.Popen(
        [PROGRAM, "play"], stdin=terminal, stdout=terminal, stderr=terminal, cwd=tmp_path, env=settings
    )

    def expect(words, typed=b""):
        os.write(controller, typed)
        seen = b""
        while words not in seen:
            assert select.select([controller], [], [], 20)[0], seen
            seen += os.read(controller, 4096)
        return seen

    try:
        assert b"/attack 4d6+2 lethal vs Ogre" in expect(b">")
        expect(b"Owlbear", b"/character add owlb\t")
        assert b"\x1b[1;" in expect(b"Copied from", b"\t\r")
        expect(b"already here", b"\x1b[A\r")
        os.write(controller, b"/quit\r")
        assert process.wait(20) == 0
        assert (tmp_path / "toughness/history").stat().st_mode & 0o777 == 0o600
    finally:
        process.kill()
        os.close(controller)
        os.close(terminal)
