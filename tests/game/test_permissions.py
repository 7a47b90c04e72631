"""Every command and every button, as the GM, as the owner of Knight, and as a stranger."""

import pytest

from bot.commands import CATALOG
from bot.replies.reply import ButtonKind
from tests.support.starting import played_once
from tests.support.table import GM, OWNER, STRANGER

ANYONE, THEIRS, GMS = {GM, OWNER, STRANGER}, {GM, OWNER}, {GM}
WAITING = "campaign rule saves player\nattack +5 stun vs Knight"
FAILED = "campaign system mm3e\nattack +5 vs Knight total 5"
SHEET = "name,toughness\nNewcomer,3"

LINES = [
    ("attack +1 stun vs Ogre", ANYONE),
    ("attack +1 stun hit 12+3 vs Ogre", ANYONE),
    ("attack +1 stun by Knight vs Ogre", THEIRS),
    ("attack greatclub by Ogre vs Knight", GMS),
    ("attack greatclub vs Knight", GMS),
    ("attack +1 stun vs Knight rolled 5", THEIRS),
    ("attack +1 stun vs Ogre total 5", GMS),
    ("attack +1 vs Ogre rolled 5", ANYONE, "campaign system track"),
    ("attack +1 stun anyway vs Ogre", GMS),
    ("roll 1d20", ANYONE),
    ("check Knight: toughness 15", THEIRS),
    ("check Ogre: fort 15", GMS),
    ("action Knight: defend", THEIRS),
    ("character add Wolf", ANYONE),
    ("character add Wolf hidden", GMS),
    (f"character add Wolf owner <@{GM}>", GMS),
    ("character add Copy from Shade", GMS),
    ("character edit Knight toughness 9", THEIRS),
    ("character edit Knight from Shade", GMS),
    ("character edit Ogre mine", GMS),
    ("character remove Knight", THEIRS),
    ("character remove all", GMS),
    ("weapon add Knight: axe 1d8", THEIRS),
    ("weapon remove Knight: sword", THEIRS),
    ("macro add hide 1d20", ANYONE),
    ("macro remove sneak", GMS),
    ("macro list", ANYONE),
    ("bestiary Ogre", ANYONE),
    ("attack bite by Wolf vs Knight", GMS),
    ("library save Ogre", ANYONE),
    ("library save Shade", GMS),
    ("library remove Ogre", GMS, "library save Ogre"),
    ("library list", ANYONE),
    ("status Shade", ANYONE),
    ("mark Knight stun", THEIRS),
    ("heal Knight", THEIRS),
    ("heal all", GMS),
    ("rest Knight 1 hour", THEIRS),
    ("rest 1 hour", GMS),
    ("condition add Knight: prone", THEIRS),
    ("condition remove Knight: prone", THEIRS, "condition add Knight: prone"),
    ("exert Knight", THEIRS),
    ("save Knight rolled 5", THEIRS, WAITING),
    ("reroll", THEIRS, FAILED),
    ("initiative start", GMS),
    ("initiative add Knight 3", THEIRS),
    ("initiative remove Knight", THEIRS),
    ("initiative end", GMS),
    ("initiative delay", THEIRS),
    ("initiative ready # if it moves", THEIRS),
    ("initiative act Knight", THEIRS, "initiative delay"),
    ("initiative show", ANYONE),
    ("next", THEIRS),
    ("next", GMS, "next"),
    ("next", GMS, "initiative end"),
    ("undo", GMS),
    ("undo #6", GMS),
    ("redo", GMS, "undo"),
    ("recap", ANYONE),
    ("log", ANYONE),
    ("odds +1 stun vs Ogre", ANYONE),
    ("odds +1 stun vs Shade", GMS),
    ("odds +1 stun by Shade vs Ogre", GMS),
    ("simulate Knight vs Ogre battles 5", ANYONE),
    ("simulate Knight vs Shade x2 battles 5", GMS),
    ("fairness", ANYONE),
    ("import", ANYONE),
    ("import hidden", GMS),
    ("export", ANYONE),
    ("campaign show", ANYONE),
    ("campaign system track", GMS),
    ("cast bless by Knight on Ogre", THEIRS),
    ("cast bless by Ogre on Knight", GMS),
    ("action Knight: feint Ogre", THEIRS),
    ("action Knight: feint Ogre rolled 10/10", GMS),
    ("campaign rule", ANYONE),
    ("campaign rule crit 3", GMS),
    ("campaign gm me", GMS),
    ("campaign new Other", GMS),
    ("campaign use Main", GMS),
    ("campaign rename Other", GMS),
    ("campaign delete confirm", GMS),
    ("campaign restore Old", GMS, "campaign new Old\ncampaign delete confirm"),
    ("forget confirm", ANYONE),
    ("help", ANYONE),
]
UPLOADS = {"import": "Hero\nPL 1\nDodge 1, Parry 1, Fort 1, Toughness 1, Will 1"}
ROLL_CALL = f"campaign rule saves player\ncharacter edit Ogre owner <@{OWNER}>\ncheck Knight, Ogre: will 15"
BUTTONS = [
    ("Undo", "mark Knight stun", GM, GMS),
    ("Undo", "mark Knight stun", OWNER, THEIRS),
    ("Redo", "mark Knight stun\nundo", OWNER, THEIRS),
    ("Roll again", "roll 1d20", OWNER, ANYONE),
    ("Roll again", "roll secret 1d20", OWNER, {OWNER}),
    ("Look", "roll secret 1d20", OWNER, THEIRS),
    ("Details", "attack +1 stun vs Shade", OWNER, GMS),
    ("Details", "status", OWNER, GMS),
    ("Stun", "attack +1 vs Ogre", OWNER, {OWNER}),
    ("Next turn", "initiative start Knight 9, Ogre 1", GM, THEIRS),
    ("Attack", "initiative start Knight 9, Ogre 1", GM, THEIRS),
    ("Other", "initiative start Knight 9, Ogre 1", GM, THEIRS),
    ("Tracker", "initiative start Knight 9, Ogre 1", GM, ANYONE),
    ("Act now: Knight", "initiative delay", GM, THEIRS),
    ("Mark", "initiative show", GM, THEIRS),
    ("End fight", "initiative show", GM, GMS),
    ("Attack again", "attack sword vs Ogre", OWNER, THEIRS),
    ("Trip", "character add Post toughness 99\nattack bite autohit by Wolf vs Post", GM, GMS),
    ("Switch to Mutants & Masterminds 3e", "import", OWNER, GMS),
    ("Roll save", WAITING, GM, THEIRS),
    ("Hero point: Knight", FAILED, GM, THEIRS),
    ("Add", "bestiary Wolf", GM, ANYONE),
    ("Add a weapon", "character add Kit toughness 3", OWNER, THEIRS),
    ("Import", "character add Kip toughness 3", OWNER, ANYONE),
    ("True20", "campaign system", OWNER, GMS),
    ("Roll", ROLL_CALL, GM, THEIRS),
    ("Older", "log 1", GM, ANYONE),
    ("More", "\n".join(f"macro add m{number}x 1" for number in range(16)) + "\nmacro list", GM, ANYONE),
]


starting_file = played_once(
    f"""
    campaign gm me
    character add Knight toughness 6 hero 1 owner <@{OWNER}>
    weapon add Knight: sword 1d8
    character add Ogre
    character add Shade toughness 3 hidden
    macro add sneak 1d20
    initiative start Knight 20, Ogre 10
    """,
    GM,
)


def showing(reply, label):
    return reply.announcement if label == "Look" else reply


async def test_the_tables_cover_every_command_and_button(table):
    assert all(any(line.startswith(command) for line, *_ in LINES) for command in CATALOG.commands)
    actions = set()
    for label, lines, user, _ in BUTTONS:
        for line in lines.split("\n"):
            reply = await table.send(line, user, file=UPLOADS.get(line))
        actions |= {button.kind for button in showing(reply, label).buttons if button.label == label}
        await table.send("save", GM)
    assert actions == set(ButtonKind)


@pytest.mark.parametrize("user", sorted(ANYONE), ids=["gm", "owner", "stranger"])
@pytest.mark.parametrize("case", LINES, ids=lambda case: case[0])
async def test_commands(table, case, user):
    line, allowed, *setup = case
    for lines in setup:
        await table.play(lines, GM)
    await (table.play if user in allowed else table.refusal)(line, user, file=SHEET if "import" in line else None)


@pytest.mark.parametrize("user", sorted(ANYONE), ids=["gm", "owner", "stranger"])
@pytest.mark.parametrize(("label", "lines", "sender", "allowed"), BUTTONS, ids=[case[0] for case in BUTTONS])
async def test_buttons(table, label, lines, sender, allowed, user):
    for line in lines.split("\n"):
        reply = await table.send(line, sender, file=UPLOADS.get(line))
    assert (await table.click(showing(reply, label), label, user)).status == ("ok" if user in allowed else "refused")


async def test_with_no_gm_the_table_is_open_and_a_manager_can_always_set_one(table):
    await table.play("campaign gm clear", STRANGER, manager=True)
    await table.play("heal all\nundo 2", STRANGER)
    await table.refusal("heal all", STRANGER, manager=True)


async def test_a_button_checks_again_at_the_click(table):
    question = await table.send("campaign delete", GM)
    await table.play(f"campaign gm {STRANGER}\ncampaign gm remove me", GM)
    assert "Only the GM" in (await table.click(question, "Delete Main", GM)).text


async def test_a_player_owns_what_they_add(table):
    await table.play("character add Wolf\nmark Wolf stun", STRANGER)
    await table.play("import", STRANGER, file=SHEET)
    await table.play("mark Newcomer stun", STRANGER)
    await table.refusal("import replace", STRANGER, file="name,toughness\nKnight,0")


async def test_a_roll_never_blocks_an_undo_and_anothers_change_does(table):
    await table.play("mark Knight stun", OWNER)
    await table.play("roll 1d20", STRANGER)
    await table.play("undo\nmark Knight stun", OWNER)
    await table.refusal("undo 2", OWNER)
    await table.play("attack +1 stun vs Ogre", STRANGER)
    await table.refusal("undo", OWNER)
