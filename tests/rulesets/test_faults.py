"""A mistake in a rule file names its key, and what would be right."""

import pytest

from bot.cogs.messages import messages
from bot.formats.reading import read_file
from grammar.refusal import Refusal
from tests.support import limits
from tests.support.rule_files import GRITTY, extending

HEAD = 'format = "toughness-rules"\nversion = 2\n'


def refusal(text):
    with pytest.raises(Refusal) as caught:
        read_file(text.encode(), "rules.toml")
    return caught.value.message


@pytest.mark.parametrize(
    ("parent", "body", "said"),
    [
        ("save", "roll.bands = [6, 1, 11]", "roll.bands must rise, each above the last, as in [1, 6, 11]"),
        ("save", "roll.bands = [0, 6, 11]", "the first must be at least 1"),
        ("save", "roll.bands = [1, 6]", "roll.results.stun must name a level for each of roll.bands"),
        ("save", 'roll.base = "10"', "roll.base must be a whole number, with no quotes"),
        ("save", "roll.base = true", "roll.base must be a whole number"),
        ("save", "roll.base = 10.5", "roll.base must be text or a whole number"),
        ("save", "roll.base = 2024-01-01", "roll.base must be text or a whole number"),
        ("save", "roll.base = 101", "roll.base can be at most 100"),
        ("save", "roll.bnads = [1]", "roll.bnads is not a key. Did you mean bands?"),
        ("save", "base = 10", "base is not a key. It belongs under [roll]"),
        ("save", '[roll]\nfallen = ["stunned"]', "It belongs at the top"),
        ("save", "levels.stunned.check.dice = 3", "levels.stunned.check.dice is not a key"),
        ("save", 'roll.rolled_by = "defender"', "'target' or 'attacker'"),
        ("save", 'roll.stat = "fortitude"', "Write fort"),
        ("save", 'roll.results.any = ["stun", "stunned", "disabled"]', "or else just one for any"),
        ("save", 'fallen = ["disbled"]', "fallen has “disbled”, which is not a level. Did you mean disabled?"),
        ("save", "conditions.hexed.modifiers = [{ to = 'atack', amount = -2 }]", "Did you mean attack?"),
        ("save", "levels.stun.penalty.stun = 1", "levels.stun.penalty.stun can be at most 0"),
        ("save", "levels.stunned.boxes = 2", "counted = true"),
        ("save", "levels.Bloodied.counted = true", "one word in lower case"),
        ("save", "levels.miss.counted = true", "which the bot uses itself"),
        ("save", 'levels.stunned.meaning = "a\\u0007"', "cannot be shown"),
        ("save", f'levels.stunned.meaning = "{"a" * 301}"', "at most 300 characters"),
        ("save", 'levels.stunned.brings = "disabled"\nlevels.disabled.brings = "stunned"', "cannot bring itself"),
        ("save", "levels.stuned.miss_percent = 4", "nothing marks it. Did you mean stunned"),
        ("save", "conditions.stunned.modifiers = [{ to = 'attackers', amount = 4 }]", "Change levels.stunned"),
        ("save", "levels.stunned.also_marks = {}", 'remove = ["levels.stunned.also_marks"]'),
        ("save", 'roll.stat = "wil"', "Did you mean will?"),
        ("save", "levels.stun.penalty = -2", "as in { name = value }, and is -2 (by damage type"),
        ("save", '[rest]\nminutes = 5\nlevels = ["stun"]', "[[rest]]"),
        ("save", "levels.stun.counted = True", "true and false in lower case"),
        ("save", "maneuvers.Lunge.most = 1", "in lower case"),
        ("save", 'attacks.features = ["affliction"]', "attacks.affliction must name three"),
        ("save", 'remove = ["levels.dazed"]', "which save does not have"),
        ("save", 'remove = "levels"', "must be a list of keys"),
        ("save", 'remove = ["levels.stunned"]', "roll.results.stun has “stunned”"),
        ("save", 'options.saves.choices.bot.name = "other"', "options.saves cannot change “name”"),
        ("save", "options.saves.choices.bot.remove = 3", "must be a list of keys"),
        ("save", "options.crit.high = 3", "options.crit.example"),
        ("save", "".join(f"levels.{'a' * n}.counted = true\n" for n in range(1, 17)), "levels can hold at most 20"),
        ("save", "".join(f'conditions.{"a" * (n // 10 + 1)}{"b" * (n % 10)}.meaning = "{"é" * 300}"\n' for n in range(130)), "96 KiB"),  # noqa: E501
        ("track", 'levels.hurt.overflow = "hurt"', "levels.hurt.overflow leads from hurt into itself"),
        ("track", 'levels.dying.overflow = "hurt"', "levels.dying.overflow leads from dying back to hurt"),
        ("track", "levels.hurt.boxes = 11", "levels.hurt.boxes can be at most 10"),
        ("track", 'remove = ["levels.hurt.boxes", "levels.hurt.overflow"]', 'remove = ["options.boxes"]'),
        ("d20", "", "fallen is missing"),
        ("sav", "", "Did you mean save?"),
        ("../save", "", "extends must name a built-in system"),
    ],
    ids=lambda value: value[:30],
)  # fmt: skip
def test_a_mistake_is_named(parent, body, said):
    assert said in refusal(extending(parent, body))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (GRITTY.replace("version = 2", "version = 3\nnew = 1.5"), "newer"),
        (GRITTY.replace("version = 2", "version = true"), "version = 2"),
        (GRITTY.replace("version = 2", ""), "version = 2"),
        (GRITTY.replace("toughness-rules", "other"), 'format = "toughness-rules"'),
        (GRITTY.replace("gritty", "save"), 'name = "my-save"'),
        (GRITTY.replace("gritty", "Gritty rules"), "small letters"),
        (GRITTY.replace('"gritty"', "“gritty”"), "“name = “gritty””. Use straight quotes"),
        (GRITTY + "[roll]", "only once"),
        (GRITTY + "x = [1,", "The end"),
        (HEAD + "x = " + "[" * 5000, "nested too deeply"),
        (HEAD + "x = " + "[" * 50 + "]" * 50, "nested too deeply"),
        (HEAD + "x = " + "9" * 5000, "too long"),
        (HEAD + "x = 0x" + "f" * 5000, "huge number"),
        (HEAD + "#" * 300_000, "256 KiB"),
    ],
    ids=lambda value: value[-20:],
)  # fmt: skip
def test_a_file_that_cannot_be_read_says_why(text, said):
    assert said in refusal(text)


@pytest.mark.parametrize(
    "content",
    [GRITTY.replace("\n", "\r\n").encode("utf-16"), GRITTY.encode("utf-8-sig"), f"```toml\n{GRITTY}```".encode()],
)
def test_a_file_is_known_by_its_content_however_it_was_saved(content):
    assert read_file(content).own_rules == read_file(GRITTY.encode()).own_rules != ""


async def test_a_files_words_stay_text(table):
    words = "@everyone <@&1> **{level}** {0} %s ```"
    body = f'title = "{words}"\nlevels.stunned.outcome_meaning = "{words}"\nroll.penalty_name = "{{}} @here"'
    replies = [await table.play("import", file=extending("save", body))]
    replies.append(await table.play("attack +5 lethal vs Ogre total 12"))
    for reply in replies:
        assert words in reply.text
        sent = "".join(limits.text_of(limits.as_json(each)) for each in messages(reply))
        assert not any(live in sent for live in ("@everyone", "<@&1>", "**{level}**"))
