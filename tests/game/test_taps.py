"""Playing by buttons and menus."""

from dataclasses import replace

import pytest

from bot.cogs.messages import messages
from bot.replies.reply import Button, ButtonKind, number_for
from tests.support.limits import as_json, faults
from tests.support.rule_files import extending
from tests.support.table import GM, HERE, OWNER, STRANGER


@pytest.fixture
async def turn(table):
    await table.play(f"""
        campaign gm {GM}
        character add Knight toughness 6 owner {OWNER}
        character add Squire toughness 3 owner {STRANGER}
        character add Thug x3 toughness 2
        weapon add Knight: sword 1d8+3
        weapon add all Thug: club 1d6
    """)
    return await table.play("initiative start Knight 20, Squire 15, all Thug 10 together", GM)


async def taps(table, reply, user, *labels, dice=()):
    for label in labels:
        reply = await table.click(reply, label, user, dice=dice)
        assert not faults(as_json(messages(replace(reply, campaign=2**62))[0]))
    return reply.announcement or reply


def labels(reply):
    return [button.label for button in reply.buttons]


def offered(reply, menu=-1):
    return [option.label for option in reply.menus[menu].options]


def struck(reply):
    return [(each["attacker"], each["target"]) for each in reply.data["results"]]


async def test_one_weapon_takes_two_taps_and_two_weapons_three(table, turn):
    assert struck(await taps(table, turn, OWNER, "Attack", "Thug 2")) == [("Knight", "Thug 2")]
    await table.play("weapon add Knight: flail 2d6+9 lethal")
    assert (await taps(table, turn, GM, "Attack", "flail", "Thug 1")).data["results"][0]["bonus"] == 16


async def test_foes_lead_then_whoever_was_met_last_and_the_fallen_come_last(table, turn):
    await table.play("character add Bystander toughness 1\nmark Thug 1 unconscious")
    await table.play("attack sword by Knight vs Thug 3 rolled 20")
    assert labels(await taps(table, turn, OWNER, "Attack")) == ["Thug 3", "Thug 2", "Squire", "Bystander", "Thug 1"]


async def test_a_group_attacks_in_one_go_without_those_who_cannot(table, turn):
    thugs = await table.play("mark Thug 2 unconscious\nnext\nnext", GM)
    made = await taps(table, thugs, GM, "Attack", "Squire", dice=[20, 20])
    assert struck(made) == [("Thug 1", "Squire"), ("Thug 3", "Squire")]


async def test_an_area_offers_whole_groups_and_an_iterative_weapon_all_its_swings(table, turn):
    await table.play("weapon add Knight: bomb 2d6 fire reflex 12 half\nweapon add Knight: axe 1d2 hit +6/+1")
    assert len(struck(await taps(table, turn, OWNER, "Attack", "bomb", "Thug 1–3"))) == 3
    assert len(struck(await taps(table, turn, OWNER, "Attack", "axe, all 2 swings", "Squire"))) == 2


async def test_permission_is_checked_at_each_click(table, turn):
    assert "not yours" in (await taps(table, turn, STRANGER, "Attack")).text
    picker = await taps(table, turn, OWNER, "Attack")
    await table.play("character edit Knight owner nobody")
    assert "not yours" in (await taps(table, picker, OWNER, "Thug 1")).text


async def test_a_picker_acts_once_even_after_a_restart_unless_it_is_undone(table, turn):
    picker = await taps(table, turn, OWNER, "Attack")
    await table.restart()
    assert struck(await taps(table, picker, OWNER, "Thug 1"))
    await table.restart()
    assert "done already" in (await taps(table, picker, OWNER, "Thug 2")).text
    await table.play("undo")
    assert struck(await taps(table, picker, OWNER, "Thug 2"))


async def test_a_picker_never_acts_on_what_has_taken_a_choices_place(table, turn):
    await table.play("weapon add Knight: flail 2d6 lethal")
    weapons = await taps(table, turn, OWNER, "Attack")
    targets = await taps(table, weapons, OWNER, "flail")
    await table.play("character remove Thug 1\ncharacter add Thug 1 toughness 9\nweapon remove Knight: sword")
    assert "not open" in (await taps(table, targets, OWNER, "Thug 1")).text
    assert "not open" in (await taps(table, weapons, OWNER, "sword")).text
    await table.play("next")
    assert "turn is over" in (await taps(table, targets, OWNER, "Thug 2")).text


async def test_names_that_hold_keywords_are_played_as_names(table, turn):
    await table.play('character edit Thug 1 name "all vs ""Crit"" 2"\nweapon add Knight: "stun, full" 1d4 lethal')
    made = await taps(table, turn, OWNER, "Attack", "stun, full", 'all vs "Crit" 2')
    assert struck(made) == [("Knight", 'all vs "Crit" 2')]


async def test_a_hidden_characters_weapons_reach_only_the_gm(table, turn):
    await table.play("character edit Knight hidden\nweapon add Knight: venom 1d4 lethal")
    assert "venom" not in str(await taps(table, turn, OWNER, "Attack"))
    private = await table.click(await taps(table, turn, GM, "Attack", "venom"), "Squire", GM)
    assert (private.private, "venom" in private.text, "venom" in str(private.announcement)) == (True, True, False)
    assert "venom" not in (await taps(table, private.announcement, OWNER, "Attack again")).text


async def test_choices_past_a_menus_size_are_on_further_pages(table, turn):
    await table.play("character add Rat x40 toughness 0")
    first = await taps(table, turn, OWNER, "Attack")
    second = await taps(table, first, OWNER, "More")
    assert [len(each.menus[0].options) for each in (first, second)] == [25, 19]
    assert struck(await taps(table, second, OWNER, "Rat 40")) == [("Knight", "Rat 40")]


async def test_an_attacks_reply_repeats_it_once_and_ends_the_turn(table, turn):
    first = await table.play("attack sword +2 vs Thug 1", OWNER, dice=[20])
    assert "Only the GM" in (await taps(table, first, STRANGER, "Attack again")).text
    second = await taps(table, first, GM, "Attack again", dice=[20])
    assert (struck(second), second.data["bonus"]) == (struck(first), 9)
    assert "done already" in (await taps(table, first, OWNER, "Attack again")).text
    assert (await taps(table, second, OWNER, "Next turn")).data["turn"] == "Squire"


async def test_an_attack_is_not_repeated_with_old_dice_or_on_a_namesake(table, turn):
    assert "Attack again" not in labels(await table.play("attack sword by Knight vs Thug 1 rolled 20", GM))
    first = await table.play("attack sword by Knight vs Thug 1", GM, dice=[20])
    await table.play("character remove Thug 1\ncharacter edit Thug 2 name Thug 1")
    assert "another character" in (await taps(table, first, GM, "Attack again")).text


async def test_other_actions_are_a_tap_away(table, turn):
    await taps(table, turn, OWNER, "Other", "Defend")
    assert (await table.sheet("Knight"))["conditions"] == ["defending"]
    assert (await taps(table, turn, OWNER, "Other", "Delay")).data["turn"] == "Squire"


async def test_the_tracker_marks_heals_and_sets_conditions(table, turn):
    tracker = await taps(table, turn, GM, "Tracker")
    await taps(table, tracker, GM, "Mark", "Thug 2", "1 lethal")
    await taps(table, tracker, GM, "Condition", "Thug 2", "Prone", "3 rounds")
    assert "Thug 2 · 1 lethal" in (shown := (await taps(table, tracker, GM, "Refresh")).text)
    assert "prone (3 rounds)" in shown
    await taps(table, tracker, GM, "Condition", "Thug 2", "Lift prone")
    await taps(table, tracker, GM, "Heal", "Thug 2", "1 lethal")
    assert "10 Thug 1–3" in (await taps(table, tracker, GM, "Refresh")).text
    assert labels(await taps(table, tracker, OWNER, "Mark")) == ["Knight"]


async def test_the_tracker_says_who_owes_a_save_and_rolls_it(table, turn):
    await table.play("campaign rule saves player\nattack +3 lethal vs Squire")
    tracker = await taps(table, turn, STRANGER, "Tracker")
    assert "Squire · 🎲 owes 1 roll" in tracker.text
    assert (await taps(table, tracker, STRANGER, "Roll a save", "Squire")).data["results"][0]["target"] == "Squire"


async def test_a_players_tracker_keeps_the_gms_secrets(table, turn):
    await table.play("character add Ghost toughness 9 hidden offstage\ninitiative add Ghost 17")
    await table.play("character edit all Thug hidden\nmark Thug 1 7 stun")
    told, full = [(await taps(table, turn, user, "Tracker")).text for user in (OWNER, GM)]
    assert [[word in text for word in ("Ghost", "7 stun", "10")] for text in (told, full)] == [[False] * 3, [True] * 3]


async def test_a_long_order_is_shown_from_near_whoever_is_up(table):
    await table.play("character add Rat x50 toughness 0\ninitiative start all Rat 5" + "\nnext" * 39)
    text = (await table.play("initiative show")).text
    assert ("▶ 5 Rat 40" in text, "Rat 20" in text, "26 more turns" in text) == (True, False, True)


@pytest.mark.parametrize(("system", "mark"), [("true20", "hurt"), ("mm3e", "bruised")])
async def test_whatever_is_offered_can_be_played(table, system, mark):
    await table.play(f"""
        campaign system {system}
        character add Ace toughness 6 defense 15 bab 3 level 3 str +3 wis +3 speed 2 healing 5 hero 1 conviction 1
        character add Foe x2 toughness 900 defense 10
        weapon add Ace: sword +3 hit +6
        weapon add Ace: knife +1 hit +6
        weapon add Ace: bow +2 ranged hit +6
        mark Ace {mark}
    """)
    turn = await table.play("initiative start Ace 20, all Foe 10", GM)
    for opening in (["Attack", "sword"], ["Attack", "bow"], ["Other"]):
        asked = await taps(table, turn, GM, *opening)
        for label in offered(asked):
            reply = await table.click(asked, label, GM)
            while reply.private and reply.status == "ok" and not reply.announcement:
                first = next((each for each in labels(reply) if each != "Back"), None) or offered(reply, 0)[0]
                reply = await table.click(reply, first, GM)
            assert reply.announcement, (opening, label, reply.text)
            await table.play("undo")


async def test_a_rule_files_own_maneuvers_are_offered_however_many_it_has(table):
    rows = "".join(
        f'"style {a}{b}".modifiers = [{{ to = "damage", amount = 7 }}]\n' for a in "abcdefgh" for b in "stuvwxyz"
    )
    await table.play("import", file=extending("save", f"[maneuvers]\n{rows}"))
    await table.play("character add Ace toughness 1\ncharacter add Rat x30 toughness 1\nweapon add Ace: axe +3 hit +40")
    turn = await table.play("initiative start Ace 20", GM)
    made = await taps(table, turn, GM, "Attack", "More", "Style hz", "Style as", "More", "Rat 30", dice=[10])
    assert made.data["results"][0]["bonus"] == 17


async def test_maneuvers_are_offered_for_as_long_as_a_control_can_hold_another(table, turn):
    await table.play("weapon add Knight: sword 1d8 hit +5")
    asked = await taps(table, turn, OWNER, "Attack", "Flanking", "Power attack", "12", "Charge", "Cover")
    while asked.menus[1:]:
        asked = await taps(table, asked, OWNER, offered(asked)[1])
    assert "power attack 12" in (await taps(table, asked, OWNER, "Thug 1")).data["line"]


async def test_back_takes_a_choice_away(table, turn):
    assert "Back" not in labels(await taps(table, turn, OWNER, "Attack"))
    await table.play("weapon add Knight: flail 2d6 hit +4")
    made = await taps(table, turn, OWNER, "Attack", "sword", "Back", "flail", "Flanking", "Charge", "Back", "Thug 1")
    assert made.data["line"] == "/attack flail, flanking by Knight vs Thug 1"


async def test_a_maneuver_narrows_the_targets_but_never_by_a_hidden_sheet(table, turn):
    await table.play("""
        weapon add Knight: sword 1d8 hit +5
        character edit Thug 1 size gargantuan
        character edit Thug 2 size gargantuan hidden
        mark Thug 3 unconscious
    """)
    assert labels(await taps(table, turn, OWNER, "Attack", "Coup de grace")) == ["Thug 3", "Back"]
    assert labels(await taps(table, turn, OWNER, "Other", "Trip")) == ["Thug 2", "Squire", "Thug 3", "Back"]
    assert "Thug 2" not in labels(await taps(table, turn, GM, "Other", "Trip"))


async def test_a_hidden_sheet_decides_no_button_and_nothing_that_its_player_is_offered(table, turn):
    await table.play("character edit Squire hidden caster level 3 slots 2")
    squires = await table.play("next", OWNER)
    assert "Cast" not in labels(squires)
    assert labels(await taps(table, squires, STRANGER, "Other")) == ["Defend", "Delay", "Ready"]
    private = await table.click(await taps(table, squires, GM, "Other", "Cast a spell", "Magic missile"), "Thug 1", GM)
    assert ["Slots left" in each.text for each in (private, private.announcement)] == [True, False]


async def test_a_caster_is_asked_for_the_figures_that_its_sheet_lacks(table, turn):
    made = await taps(table, turn, OWNER, "Other", "Cast a spell", "Fireball", "7", "17", "Thug 1–3")
    assert made.data["line"] == "/cast fireball level 7 dc 17 by Knight on all Thug"


async def test_one_of_a_group_can_attack_alone_and_the_pinned_are_left_out(table, turn):
    thugs = await table.play("next\nnext", GM)
    assert struck(await taps(table, thugs, GM, "Attack", "Only Thug 2", "Squire")) == [("Thug 2", "Squire")]
    await table.play("condition add Thug 1: pinned")
    assert struck(await taps(table, thugs, GM, "Attack", "Knight")) == [("Thug 2", "Knight"), ("Thug 3", "Knight")]


async def test_a_conviction_point_stabilises_another_and_standing_is_for_the_prone(table, turn):
    await table.play("campaign system true20\ncharacter edit Knight conviction 2")
    assert not {"Stand", "Stabilise"} & {*offered(await taps(table, turn, OWNER, "Other"))}
    await table.play("mark Squire dying\ncondition add Knight: prone")
    await taps(table, turn, OWNER, "Other", "Stabilise", "Squire")
    await taps(table, turn, OWNER, "Other", "Stand")
    assert (await table.sheet("Knight"))["conditions"] == []
    assert "Stabilise" not in offered(await taps(table, turn, OWNER, "Other"))


async def test_a_released_pickers_buttons_still_play(table, turn):
    saved = await table.store.load(HERE)
    ids = {each.name: each.id for each in saved.characters.values()}
    old = {"Thug 2": (0, number_for("sword"), ids["Thug 2"]), "Defend": (1, number_for("defend"))}
    for label, (purpose, *chosen) in old.items():
        button = Button(label, ButtonKind.PICK, (purpose, saved.last_entry, 1, ids["Knight"], *chosen))
        assert label.lower() in (await taps(table, replace(turn, buttons=[button]), OWNER, label)).text.lower()
