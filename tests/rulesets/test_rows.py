"""Traits and effects that only a rule file knows, and rule files of version 1."""

import json

import pytest

from bot.formats import rule_file
from bot.rules.options import chosen_values
from bot.rulesets import ruleset_for
from bot.rulesets.building import built_in_data
from bot.rulesets.own import checked_rules
from tests.support.rule_files import extending

ROWS = extending(
    "save",
    """
[conditions."war chant"]
modifiers = [{ to = "attack", amount = 1, type = "morale", grows = { every = 4, most = 3 } }]
buff = true
duration = { per_level = 2 }

[traits.fungus]
protections = [{ against = ["spores"], immune = true }, { against = ["piercing"], damage_percent = 50 }]

[maneuvers.sweep-low]
modifiers = [{ to = "attack", amount = -2 }, { to = "damage", amount = 4, when = ["target fungus"] }]
effects = ["topple"]

[maneuvers]
sporing.effects = ["spores"]
mending.effects = ["mend"]

[effects.topple]
stat = "str"
or_stats = ["dex"]
opposed_by = "str"
failure = [{ gives = "prone" }]

[effects.spores]
stat = "fort"
dc = 14
tags = ["spores"]
failure = [{ drains = "dex score", points = 2 }, { marks = "lethal", points = 2 }]

[effects.mend]
failure = [{ heals = ["lethal"] }]
""",
)


@pytest.fixture
async def rows(table):
    await table.play("import", file=ROWS)
    await table.play("character add Ulf toughness 500 defense 14 str +3 fort 0\nweapon add Ulf: spear 10 hit +5")
    await table.play("character add Shroom toughness 500 defense 15 str +0 dex +2 fungus")
    return table


async def test_a_buff_a_creature_type_and_a_maneuver_from_a_file_alone(rows):
    assert "1 minute 6 rounds" in (await rows.play("condition add Ulf: war chant level 8")).text
    [made] = (await rows.play("attack spear sweep-low nat 15 by Ulf vs Shroom rolled 10/9/10")).data["results"]
    assert (made["needs"], made["bonus"]) == (15 - 5 - 3 + 2, (10 + 4) // 2)
    assert made["checks"] == [{"stat": "dex", "dc": 13, "total": 12, "success": False}]  # a tie, to the better modifier
    assert (await rows.sheet("Shroom"))["conditions"] == ["prone"]


async def test_results_drain_mark_and_heal_and_the_immune_roll_nothing(rows):
    await rows.play("attack +0 lethal sporing vs Ulf rolled 10/10\nattack +0 lethal sporing vs Ulf rolled 10/10")
    assert (await rows.sheet("Ulf"))["now"]["close"] == 12
    await rows.play("attack +0 lethal sporing vs Ulf rolled 10/2\nattack +0 lethal mending vs Ulf")
    assert (await rows.sheet("Ulf"))["hits"]["lethal"] == 1
    assert (await rows.play("attack +0 lethal sporing vs Shroom")).data["results"][0]["checks"] == []


async def test_an_opposed_check_can_wait_for_its_player_and_has_exact_odds(rows):
    odds = (await rows.play("odds spear sweep-low autohit by Ulf vs Shroom")).data
    assert odds["conditions"]["prone"] == pytest.approx(sum(a + 3 >= b + 2 for a in range(20) for b in range(20)) / 400)
    await rows.play("campaign rule saves player\ncharacter edit Shroom owner 700000002")
    await rows.play("attack spear sweep-low nat 15 by Ulf vs Shroom")
    await rows.restart()
    assert (await rows.play("save Shroom rolled 10/9/10")).data["results"][0]["checks"][0]["dc"] == 13


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('[traits.x]\nmodifiers = [{ to = "atack", amount = 1 }]', "Did you mean attack?"),
        ('[traits.x]\nmodifiers = [{ to = "attack", amount = 1, type = "moral" }]', "Did you mean morale?"),
        ('[traits.x]\nmodifiers = [{ to = "attack", amount = 1, when = ["rangd"] }]', "Did you mean ranged?"),
        ('[maneuvers.x]\nneeds = { rangd = "needs a bow" }', "Did you mean ranged?"),
        ('[maneuvers.x]\nunasked = [["close", "flankin"]]', "Did you mean flanking?"),
        ('[maneuvers.x]\neffects = ["nothing"]', "not one of effects"),
        ('[maneuvers.x]\nflags = ["dead"]', "not on a maneuver"),
        (
            '[effects.x]\nstat = "will"\ndc = 9\nrank = 2\nfailure = [{ gives = "prone" }]',
            "one of dc, rank and opposed_by",
        ),
        ('[effects.x]\nfailure = [{ gives = "pron" }]', "Did you mean prone?"),
        ('[feeds.str]\nmoves = [{ to = "str" }]', "an ability itself"),
    ],
)
async def test_a_row_that_could_not_act_is_refused(table, body, words):
    assert words in await table.refusal("import", file=extending("save", body))


def first_version(parent, body=""):
    return extending(parent, body).replace("version = 2", "version = 1")


async def test_a_file_of_version_1_keeps_its_defaults_and_figures_and_gains_the_buffs(table):
    body = '[conditions.fatigued]\nmodifiers = { attack = -4 }\n[conditions.haste]\nmodifiers = { "close attack" = 7 }'
    await table.play("import", file=first_version("track", 'remove = ["conditions.cowering"]\n' + body))
    await table.play("character add Ulf toughness 4 defense 10\ncondition add Ulf: fatigued and haste and bless")
    await table.play("character add Dummy toughness 500 defense 20")
    [made] = (await table.play("attack 2d8+5 axe hit +0 crit nat 20 by Ulf vs Dummy")).data["results"]
    assert (made["needs"], made["bonus"]) == (20 + 4 - 7 - 1, 14 - 1 + 5)
    values = chosen_values(ruleset_for("gritty", None, (await table.state())[0][0].own_rules))
    assert (values["threats"], values["injuries"], values["convert"]) == ("off", "off", "average")


@pytest.mark.parametrize("exported", [False, True])
async def test_its_options_still_reach_their_numbers(table, exported):
    option = '[options.flank]\nhelp = ""\nexample = "3"\nhigh = 9\nsets = [["maneuvers.flanking.attack"]]'
    text = first_version("track", option)
    text = rule_file.write(ruleset_for("gritty", None, rule_file.read(text))) if exported else text
    await table.play("import", file=text)
    await table.play("character add Ulf toughness 4\ncharacter add Dummy toughness 500 defense 20\nmark Ulf wounded")
    await table.play("campaign rule flank 7\ncampaign rule injuries on")
    assert (await table.play("attack +1 hit +0 flanking by Ulf vs Dummy")).data["results"][0]["needs"] == 15


@pytest.mark.parametrize("name", ["shaken", "helpless", "fatigued", "prone", "flat-footed"])
async def test_it_may_remove_what_newer_rules_rest_on(table, name):
    dependents = {"shaken": ["frightened", "panicked"], "fatigued": [], "prone": [], "flat-footed": []}.get(
        name, ["paralysed", "asleep", "dying", "dead"]
    )
    keys = ", ".join(f'"conditions.{each}"' for each in (name, *dependents))
    await table.play("import", file=first_version("save", f"remove = [{keys}]\nlevels.unconscious.includes = []"))


def renamed(data, old, new):
    return json.loads(json.dumps(data).replace(f'"{old}"', f'"{new}"'))


@pytest.mark.parametrize(
    "name", ["bruised", "dazed", "dying", "bound", "restrained", "stunned", "immobile", "unaware", "defenseless"]
)
def test_it_may_rename_a_level_or_a_condition_that_newer_rows_name(name):
    data = renamed(built_in_data("mm3e", 1), name, "rattled")
    heading = {"name": "gritty", "extends": "mm3e", "remove": ["levels", "conditions"]}
    ruleset = ruleset_for("gritty", None, checked_rules(data | heading))
    assert "rattled" in ruleset.rules
    assert name not in ruleset.rules
    assert ruleset.feeds["agl"].skills


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    "body", ["[levels.asleep]\ncounted = true", 'remove = ["conditions.asleep"]\n[conditions.sleepy]\nlisted = true']
)
async def test_its_own_names_make_no_inherited_tag_a_slip(table, version, body):
    text = extending("track", body).replace("version = 2", f"version = {version}")
    await table.play("import", file=text)
    await table.play("import", file=(await table.play("export rules")).file.content)


def test_a_stored_file_is_not_searched_for_slips():
    """A word that a later release learns may be one letter from a table's own tag."""
    row = {"to": "attack", "amount": 1, "when": ["rangd"]}
    stored = {"version": 2, "name": "gritty", "extends": "save", "traits": {"x": {"modifiers": [row]}}}
    assert "x" in ruleset_for("gritty", None, json.dumps(stored)).traits


async def test_a_newer_key_needs_the_newer_version(table):
    assert "needs version = 2" in await table.refusal("import", file=first_version("save", 'abilities = "ranks"'))
