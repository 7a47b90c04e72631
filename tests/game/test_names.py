import pytest

from tests.support.table import GM, STRANGER

NAMES = [
    "Orc",
    "Orc Chief",
    "Ka’ren",
    "Zoë",
    "Guard 10",
    "Wolfgang",
    "Brute, the Elder",
    "Total Recall 5",
    "Imp",
    "Imp 2",
]


@pytest.fixture(autouse=True)
async def cast(table):
    for name in NAMES:
        await table.play(f'character add "{name}" toughness 500')


@pytest.mark.parametrize(
    ("typed", "targets"),
    [
        ("orc", ["Orc"]),
        ("ORC   ch", ["Orc Chief"]),
        ("ka'ren", ["Ka’ren"]),
        ("Zoe\u0308", ["Zoë"]),
        ("guar", ["Guard 10"]),
        ("Brute, the Elder", ["Brute, the Elder"]),
        ("‘Brute, the Elder’, orc", ["Brute, the Elder", "Orc"]),
        ("orc,Brute, the Elder, zo", ["Orc", "Brute, the Elder", "Zoë"]),
        ("Total Recall 5", ["Total Recall 5"]),
        ("Imp 2 total 5", ["Imp 2"]),
        ('"Wolf"', ["Wolf"]),
        ("all imp, Imp 2", ["Imp", "Imp 2"]),
    ],
)
async def test_targets(table, typed, targets):
    reply = await table.play(f"attack +1 stun vs {typed}")
    assert [result["target"] for result in reply.data["results"]] == targets


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("attack +1 stun vs or", "Orc or Orc Chief"),
        ("attack +1 stun vs Guard 1", "Nobody here"),
        ("attack +1 stun vs Orc Cheif", "Did you mean Orc Chief"),
        ("attack +1 stun vs the Ogr3", "Did you mean Ogre"),
        ("heal " + "all, " * 13, "12 groups"),
        ("attack +1 stun vs Orc 2", "Nobody here"),
        ("attack +1 stun vs Orc Axe", "I do not know “Axe”"),
        ("attack by Orc Cheif +1 stun vs Imp", "Did you mean Orc Chief"),
        ("attack by Orc 2 +1 stun vs Imp", "Nobody here"),
        ("mark Guard 1 stun", "Nobody here"),
        ("mark Imp 2 stun", "/mark Imp: 2 stun\nOr: /mark Imp 2: stun"),
        ("initiative start Imp 2", "more than one way"),
        ("heal Orc Cheif", "Did you mean Orc Chief"),
        ("condition add Orc Cheif: prone", "Did you mean Orc Chief"),
        ("status Troll", "/character add Troll"),
    ],
)
async def test_a_doubtful_name_is_never_guessed(table, line, words):
    assert words in await table.refusal(line)


@pytest.mark.parametrize(
    ("line", "name", "hits"),
    [
        ("Guard 10 stun", "Guard 10", 1),
        ("Guard 10 3 stun", "Guard 10", 3),
        ('"Imp" 2 stun', "Imp", 2),
        ("orc chief 2 stun", "Orc Chief", 2),
        ("wolfg 2 stun", "Wolfgang", 2),
        ("all Imp 2 stun", "Imp", 2),
        ("Brute, the Elder 2 stun", "Brute, the Elder", 2),
    ],
)
async def test_a_name_that_runs_into_a_count(table, line, name, hits):
    await table.play(f"mark {line}")
    assert (await table.sheet(name))["hits"]["stun"] == hits


async def test_questions_chain_survive_a_restart_and_are_answered_once_by_their_asker(table):
    which = await table.send("attack 1d6 vs or # note", GM)
    await table.restart()
    assert "someone else" in (await table.click(which, "Orc Chief", STRANGER)).text
    kind = await table.click(which, "Orc Chief", GM)
    done = await table.click(kind, "Stun", GM)
    assert (done.title, done.private, done.data["type"]) == ("The attack hits Orc Chief: no harm", False, "stun")
    assert "answered already" in (await table.click(kind, "Lethal", GM)).text


@pytest.mark.parametrize(
    ("command", "typed", "offered", "not_offered"),
    [
        ("attack", "4d6 le", "4d6 lethal", "4d6 stun"),
        ("attack", "4d6 lethal ", "4d6 lethal vs", "4d6 lethal Orc"),
        ("attack", "4d6 lethal vs o", "4d6 lethal vs Ogre", "4d6 lethal vs Imp"),
        ("attack", "+1 vs Orc Ch", "+1 vs Orc Chief", "+1 vs Orc"),
        ("attack", "+1 vs Imp,", "+1 vs Imp, Orc", "+1 vs Imp, rolled"),
        ("attack", "+1 vs Imp r", "+1 vs Imp rolled", "+1 vs Imp Orc"),
        ("attack", "+1 by br", '+1 by "Brute, the Elder"', "+1 by Brown Bear"),
        ("mark", "Orc 2 l", "Orc 2 lethal", "Orc 2 hurt"),
        ("character add", "Tr", "Troll", "Total Recall 5"),
        ("character edit", "Orc toughness 4 d", "Orc toughness 4 defense", "Orc toughness 4 toughness"),
        ("condition add", "Orc: pa", "Orc: paralysed", "Orc: prone"),
        ("campaign system", "t", "track", "save"),
        ("campaign use", "", "Main", "Orc"),
    ],
)
async def test_suggestions_fit_the_place_in_the_line(table, command, typed, offered, not_offered):
    suggestions = await table.suggest(command, typed)
    assert offered in suggestions
    assert not_offered not in suggestions


async def test_a_whole_line_is_suggested_first_so_that_enter_sends_it(table):
    assert (await table.suggest("attack", "+1 vs orc"))[0] == "+1 vs Orc"
    assert (await table.suggest("attack", "+1 vs Orc "))[0] == "+1 vs Orc"
    assert await table.suggest("attack", "+1 vs Orc # to Or") == []
