"""A table's own rule file, in play."""

import asyncio
import json

import pytest

from bot.cli import main
from bot.formats import rule_file
from bot.rulesets import SYSTEMS, building, own_name, ruleset_for
from bot.rulesets.shapes import plain_data
from bot.rulesets.warnings import doubts
from bot.storage.records import Place
from tests.support.rule_files import GRITTY, extending
from tests.support.table import GM, OWNER, Table

ELSEWHERE = Place(20, 2)
NO_STUN = extending(
    "save",
    """
    remove = ["levels.stunned", "levels.stun"]
    rest = []
    regeneration.rows = []
    roll.bands = [1, 8]
    roll.results = { stun = ["lethal", "unconscious"], lethal = ["lethal", "disabled"] }
    """,
)


async def dc(table, **options):
    reply = await table.play("attack +5 lethal vs Ogre", **options)
    await table.play("undo", **options)
    return reply.data["results"][0]["dc"]


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_built_in_system_survives_its_own_export(name):
    original = ruleset_for(name, {"injuries": "on", "boxes": "4/3/2/1", "crit": "9", "naturals": "on"})
    own_rules = rule_file.read(rule_file.write(original).decode())
    copy = ruleset_for(own_name(own_rules), None, own_rules)
    before, after = (plain_data(each, defaults=True) for each in (original, copy))
    before["conditions"] = {key: each for key, each in before["conditions"].items() if key not in before["levels"]}
    assert {key for key in before if json.dumps(before[key]) != json.dumps(after[key])} == {
        "name", "title", "summary", "suits"
    }  # fmt: skip


async def test_the_reply_shows_a_typical_attack_before_and_after(table):
    text = (await table.play("import", file=GRITTY)).text
    assert "DC 10 + damage" in text
    assert [row.split()[-2:] for row in text.split("\n") if row.startswith("no harm")] == [["30%", "55%"]]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("", "Failing by 1 to 5 is a wound, 6 to 10 is stunned, 11 or more is disabled."),
        ("levels.weary.counted = true", "No blow marks weary"),
        ("levels.weary.counted = true", "Rest never removes weary"),
        (
            "conditions.prnoe.modifiers = [{ to = 'attack', amount = -1 }]",
            "prnoe is a new condition, and changes nothing in prone",
        ),
        ("levels.stun.penalty.stun = -2", "words have not: levels.stun.outcome_meaning."),
        ("conditions.shaken.modifiers.1.amount = -4", "words have not: conditions.shaken.meaning."),
        ('rest = [{ minutes = 5, levels = ["stun"] }]', "words have not: guide.Rest."),
    ],
)
async def test_the_reply_points_out_what_may_not_be_meant(table, body, said):
    assert said in (await table.play("import", file=extending("save", body))).text


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_built_in_system_draws_no_doubts(name):
    assert doubts(ruleset_for(name, {"injuries": "on", "boxes": "4/3/2/1"}), ruleset_for("save")) == []


async def test_help_gives_the_files_own_numbers_and_no_empty_sentences(table):
    body = 'fallen = ["down"]\n[roll]\nbase = 9\nbands = [2]\nresults.any = ["down"]\n[levels.down]'
    await table.play("import", file=extending("common", body))
    text = (await table.play("help rules")).text
    assert "Failing by 2 or more is down." in text
    assert not any(each in text for each in ("Left to the GM", "Down. \n", "gritty (gritty)"))


async def test_one_number_changed_in_an_export(table):
    exported = (await table.play("export rules", OWNER)).file.content.decode()
    await table.play("import", file=exported.replace("base = 15", "base = 12"))
    assert (await dc(table), (await table.play("status")).data["system"]) == (17, "my-save")
    assert "DC 15" not in (await table.play("campaign show")).text


async def test_only_the_gm_imports_and_not_while_a_save_waits(table):
    await table.play(f"campaign gm me\ncampaign rule saves player\ncharacter add Ann toughness 5 owner <@{OWNER}>", GM)
    assert "GM" in await table.refusal("import", OWNER, file=GRITTY)
    await table.play("attack +5 lethal vs Ann", GM)
    assert "waiting" in await table.refusal("import", GM, file=GRITTY)


async def test_the_rules_outlast_a_restart_and_are_built_once(either_table, monkeypatch):
    await either_table.play("import", file=extending("save", "roll.base = 11", name=f"t{id(either_table)}"))
    await either_table.restart()
    monkeypatch.setattr(building, "shaped", lambda data: pytest.fail("the rules were read again"))
    assert await dc(either_table) == 16


async def test_the_rules_outlast_a_copy_with_their_undo(table, tmp_path, workers):
    await table.play("import", file=GRITTY)
    await table.play("import", file=extending("save", "roll.base = 11"))
    assert await asyncio.to_thread(main, ["copy", table.url, str(tmp_path / "copy.db")]) == 0
    async with Table(str(tmp_path / "copy.db"), workers) as copy:
        assert await dc(copy) == 16
        await copy.play("undo")
        assert await dc(copy) == 15


async def test_undo_and_redo(table):
    await table.play("character add Ann toughness 5\nmark Ann 2 lethal\ncampaign rule crit 7")
    before = await table.state()
    await table.play("import", file=GRITTY.replace("[roll]", "attacks.critical = 1\n[roll]"))
    after = await table.state()
    await table.play("undo")
    assert await table.state() == before
    await table.play("redo")
    assert await table.state() == after


async def test_a_campaign_file_holds_the_rules_even_while_they_are_not_played(table):
    await table.play("character add Ann toughness 5")
    await table.play("import", file=GRITTY)
    await table.play("mark Ann 3 stun\ncampaign system track")
    await table.play("import", place=ELSEWHERE, file=(await table.play("export")).file.content)
    await table.play("campaign system gritty", place=ELSEWHERE)
    assert (await dc(table, place=ELSEWHERE), (await table.sheet("Ann", ELSEWHERE))["hits"]["stun"]) == (15, 3)


@pytest.mark.parametrize(
    ("change", "said"),
    [({"rules": None}, "no such system"), ({"system": "other"}, "no such system"), ({"rules": {"a": 1}}, "format")],
)
async def test_a_campaign_file_cannot_bring_in_rules_unchecked(table, change, said):
    await table.play("import", file=GRITTY)
    document = json.loads((await table.play("export")).file.content) | change
    assert said in await table.refusal("import", place=ELSEWHERE, file=json.dumps(document))


async def test_one_campaigns_file_never_changes_anothers(table):
    extra = '[conditions.hexed]\nmodifiers = [{ to = "saves", amount = -2 }]\n'
    extra += '[options.dc]\nhelp = "x"\nexample = "9"\nhigh = 20\n'
    await table.play("import", file=extending("save", extra + 'sets = [["roll.base"]]'))
    await table.play("campaign rule dc 9")
    assert "no rule called" in await table.refusal("campaign rule dc 9", place=ELSEWHERE)
    assert "no system called" in await table.refusal("campaign system gritty", place=ELSEWHERE)
    assert "Hexed" not in (await table.play("help conditions", place=ELSEWHERE)).text
    await table.play("import", place=ELSEWHERE, file=GRITTY)
    assert (await dc(table), await dc(table, place=ELSEWHERE)) == (14, 15)


async def test_damage_that_fits_is_carried_over_and_the_built_in_system_remembers_its_own(table):
    await table.play("character add Ann toughness 5\nmark Ann 2 lethal, 1 stun")
    assert "Marks of stun do not count" in (await table.play("import", file=NO_STUN)).text
    await table.play("mark Ann 1 lethal")
    assert (await table.sheet("Ann"))["hits"] == {"lethal": 3}
    await table.play("campaign system save")
    assert (await table.sheet("Ann"))["hits"] == {"stun": 1, "lethal": 2}


async def test_damage_waits_while_a_revised_file_has_no_level_for_it(table):
    await table.play("character add Ann toughness 5")
    await table.play("import", file=GRITTY)
    await table.play("mark Ann 4 stun")
    await table.play("import", file=NO_STUN)
    assert "unharmed" in (await table.play("status Ann")).text
    await table.play("heal Ann")
    await table.play("import", file=GRITTY)
    assert (await table.sheet("Ann"))["hits"]["stun"] == 4


async def test_a_file_overrules_only_the_house_rules_that_it_contradicts(table):
    await table.play("campaign rule boxes 2/2/1/1\ncampaign rule crit 9")
    reply = await table.play("import", file=extending("track", "levels.hurt.boxes = 5"))
    assert "says otherwise: boxes" in reply.text
    options = (await table.play("campaign show")).data["options"]
    assert (options["boxes"], options["crit"]) == ("5/3/1/1", "9")


async def test_options_that_are_sound_alone_cannot_be_set_to_clash(table):
    body = '[options.who]\nhelp = "x"\nexample = "a"\nchoices.a.roll.rolled_by = "attacker"'
    await table.play("import", file=extending("save", body))
    await table.play("campaign rule who a")
    assert "roll.naturals" in await table.refusal("campaign rule naturals on")


async def test_a_level_that_is_added_takes_its_place_among_the_others(table):
    body = """
        [roll]
        bands = [1, 4, 8, 12]
        results.stun = ["stun", "winded", "stunned", "unconscious"]
        results.lethal = ["lethal", "winded", "stunned", "disabled"]
        [levels.winded]
        counted = true
        boxes = 2
        overflow = "stunned"
    """
    await table.play("import", file=extending("save", body))
    odds = (await table.play("odds +5 lethal vs toughness 5 compare")).data
    assert list(odds["outcomes"]) == ["none", "hit", "winded", "stunned", "disabled"]
    assert list(odds["systems"]) == [*SYSTEMS, "gritty"]
    assert "winded ■■" in (await table.play("character add Ann toughness 5\nmark Ann 3 winded")).text
    assert (await table.sheet("Ann"))["conditions"] == ["stunned", "winded"]


async def test_a_penalty_lowers_the_thresholds_where_the_attacker_rolls(table):
    await table.play("import", file=extending("track", "levels.hurt.penalty = { lethal = -2 }"))
    await table.play("character add Ann toughness 4\nmark Ann hurt")
    assert (await table.sheet("Ann"))["thresholds"][0] == 7
    assert (await table.play("attack +0 vs Ann total 12")).data["results"][0]["outcome"] == "wounded"


async def test_odds_that_are_plainly_too_large_are_refused_but_the_rules_can_be_played(table):
    names = ["one", "two", "three", "four", "five", "six", "seven", "down"]
    levels = "".join(f'[levels.{name}]\ncounted = true\nboxes = 10\noverflow = "down"\n' for name in names[:-1])
    body = f'fallen = ["down"]\n[roll]\nbase = 15\nbands = [1, 2, 3, 4, 5, 6, 7, 30]\nresults.any = {names}\n'
    await table.play("import", file=extending("d20", body + levels + "[levels.down]"))
    assert "too many possible courses" in await table.refusal("odds 5 vs toughness 5")
    await table.play("simulate Ogre vs Troll battles 2")


@pytest.mark.parametrize(
    ("typed", "name"),
    [("True 20", "true20"), ("M&M", "mm3e"), ("mm3", "mm3e"), ("G.A.R.S.", "save"), ("the injury variant", "injury"),
     ("Damage track", "track"), ("Gritty", "gritty")],
)  # fmt: skip
async def test_choosing_a_system(table, typed, name):
    await table.play("import", file=GRITTY)
    listing = await table.play(f"campaign system mm3e\ncampaign system {typed}\ncampaign system")
    assert listing.data == {"system": name, "systems": [*SYSTEMS, "gritty"]}
