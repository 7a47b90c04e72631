"""Secret rolls, targets, what other rollers read differently, and the lines that a refusal offers."""

import json
import re

import pytest

from tests.support.table import GM


async def offers(table, line):
    """The lines that the refusal offers, each of which must work."""
    offered = re.findall(r"^(?:Try|Or): /(.*)$", await table.refusal(line), re.MULTILINE)
    for each in offered:
        await table.play(each)
    return [each.removeprefix("roll ") for each in offered]


async def test_any_word_for_secrecy_counts_at_either_end(table):
    await table.play("character add Kit toughness 4 will +3\ncharacter add Whisper toughness 4 will +3", GM)
    words = ("secret", "secretly", "hidden", "private", "Blind", "GM", "whisper")
    lines = [shape.format(word) for word in words for shape in ("{} 1d20+4", "1d20+4 {}")]
    lines += ["1d20 spot (secret)", "1d20 hidden vs 15 # spot", "1d20 secret with adv", "secret: 1d20", "1d20 gm only"]
    lines += ["1d20+will hidden by Kit", "1d20+will by Kit hidden", "spot hidden: 1d20", "1d6; 1d20 private"]
    lines += ["1d20 secret, spot", "1d20 secretly spot"]
    for line in lines:
        reply = await table.play(f"roll {line}", GM)
        assert (reply.private, reply.announcement.title) == (True, "A secret roll"), line
    assert (await table.play("odds 1d20+4 vs 15 hidden", GM)).private
    for line in ("1d20 secret door", "1d20 # a secret", "1d20+will by Whisper", "1d20 bland", "1d20 gym"):
        assert not (await table.play(f"roll {line}", GM)).private, line


@pytest.mark.parametrize("target", ["SR 18", "Defense 18", "touch AC 18", "flat-footed 18", "AC: 18", "a DC of 18"])
async def test_a_defense_is_a_target(table, target):
    assert (await table.play(f"roll 1d1+19 vs {target}")).data["margins"] == [2]
    assert "%" in (await table.play(f"odds 1d20+9 vs {target}")).text


OFFERS = {
    "1d20+3 secert": ["1d20+3 secret", "1d20+3 # secert"],
    "1d20 find secrets vs 15 # in the study": [
        "1d20 find secret vs 15 # in the study",
        "1d20 vs 15 # find secrets in the study",
    ],
    "hiden 1d20+3": ["hidden 1d20+3"],
    "privat +3": ["private +3"],
    "wisper spot: 1d20": ["whisper spot: 1d20", "1d20 # wisper spot"],
    "1d20[secret]+3": ["secret 1d20+3"],
    "1d20cs>19+7": ["1d20+7"],
    "2d20kh1cs20 sword": ["2d20kh1 sword"],
    "+d20+3": ["adv d20+3", "d20+3"],
    "secret -d20+3": ["secret dis d20+3", "secret -1d20+3"],
    "1d4; +d8": ["1d4; 2d8kh1", "1d4; d8"],
    "4d6++2": ["4d6+8", "4d6+2"],
    "4d6--2 cold": ["4d6-8 cold", "4d6-2 cold", "4d6+2 cold"],
    "4d6kh3++2": ["4d6kh3+2"],
    "1d10!8": ["1d10!>=8", "1d10!=8"],
    "6d10 t7": ["6d10cs>=7", "6d10 # t7"],
    "6d10 t7f1": ["6d10 # t7f1"],
    "4d6+2 ie": ["4d6!+2", "4d6+2 # ie"],
    "1d20 M16 burst adv secret": ["1d20 adv secret # M16 burst"],
    "4d6 drop the lowest": ["4d6dl1", "4d6 # drop the lowest"],
    "4d6 strength, keep best three": ["4d6kh3 strength,", "4d6 # strength, keep best three"],
    "3d6 reroll ones": ["3d6ro1", "3d6 # reroll ones"],
    "1d6+1 exploding": ["1d6!+1", "1d6+1 # exploding"],
    "1d20+5 twice secret": ["2x 1d20+5 secret", "1d20+5 secret # twice"],
    "8d6+2 halved": ["(8d6+2)/2", "8d6+2 # halved"],
    "1d20 at least 15": ["1d20 vs 15", "1d20 # at least 15"],
    "1d20 stealth +5": ["1d20+5 stealth", "1d20 # stealth +5"],
    "1d20 stealth+5": ["1d20+5 stealth", "1d20 # stealth+5"],
    "gm roll 1d20+3": ["gm roll: 1d20+3"],
    "4d6 keep highest three": ["4d6 keep highest 3"],
    "4d6ie5": ["4d6!>=5", "4d6 # ie5"],
    "1d20 d6": ["1d20+d6", "1d20 # d6"],
    "1d20 no adv vs 15 hidden": ["1d20 vs 15 hidden # no adv"],
    "1d20 - spot by Kit secret": ["1d20 spot by Kit secret", "1d20-spot by Kit secret"],
    "1d6rr<7r1": [],
    "2d6 adv": [],
}


async def test_a_refusal_offers_only_the_users_own_line_mended(table):
    await table.play("character add Kit toughness 4 spot +3")
    assert {line: await offers(table, f"roll {line}") for line in OFFERS} == OFFERS
    assert await offers(table, "macro add hit +d20+3") == ["macro add hit adv d20+3", "macro add hit d20+3"]


@pytest.mark.parametrize(
    "line", ["6d10cs>7+1", "1d20cs<=12", "3d6!6", "1d20+-2", "-1d20", "1d20-d4", "4d6 drop lowest"]
)
async def test_what_rollers_agree_on_is_rolled_and_its_echo_can_be_typed(table, line):
    echo = (await table.play(f"roll {line}")).data["roll"]
    assert (await table.play(f"roll {echo}")).data["roll"] == echo


async def test_a_saved_roll_in_a_spelling_that_is_now_refused_still_rolls(table):
    await table.play("macro add old 1d6", GM)
    saved = json.loads((await table.play("export", GM)).file.content)
    saved["macros"][0]["roll"] = "1d10!8--2"
    await table.play("import replace", GM, file=json.dumps(saved))
    reply = await table.play("roll old", GM, dice=[8, 1])
    assert reply.data["totals"] == [11]
    assert (await table.click(reply, "Roll again", GM, dice=[9])).data["totals"] == [11]
