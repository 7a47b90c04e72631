"""/help WORD."""

import pytest

from bot.commands.word_help import rule_words, word_page
from bot.game.examples import style_of
from bot.rulesets import SYSTEMS, ruleset_for
from bot.rulesets.vocabulary import lexicon_of
from grammar.lexicon.meanings import MEANINGS
from tests.support.table import HERE


@pytest.mark.parametrize(
    ("system", "word", "said"),
    [
        ("save", "Flanked", "+2 to hit"),
        ("save", "charge", "the attacker has -2 Defense"),
        ("mm3e", "charge", "-2 to hit"),
        ("mm3e", "flanking", "counts only in"),
        ("mm3e", "bless", "left to the GM"),
        ("true20", "crit", "crit 3"),
        ("true20", "wounded", "-1 against lethal damage"),
        ("save", "impervious", "only in Mutants & Masterminds 3e"),
        ("save", "fumble", "left to the GM"),
        ("save", "flankng", "Did you mean flanking?"),
        ("save", "true20", "Conviction"),
    ],
)
async def test_a_word_is_explained_as_this_campaign_plays_it(server, system, word, said):
    await server.say(server.gm, "campaign system", system)
    reply = await server.say(server.gm, "help", word)
    assert reply.ephemeral
    assert said in server.text(reply).replace("\\", "")


async def test_a_row_of_a_tables_own_rules_is_explained_and_offered(table):
    rules = """
        format = "toughness-rules"
        version = 2
        name = "ours"
        extends = "save"
        maneuvers.pounce = { modifiers = [{ to = "damage", amount = 3, when = ["close"] }], effects = ["topple"] }
        effects.topple = { stat = "ref", dc = 14, failure = [{ gives = "prone" }] }
        """
    await table.play("import", file=rules)
    text = (await table.play("help pounce")).text
    assert "+3 damage (if close). On a hit, the target rolls Reflex against DC 14. Failure: prone." in text
    assert await table.suggest("help", "pou") == ["pounce"]


def every_phrase(ruleset):
    lexicon = lexicon_of(ruleset)
    return [*lexicon._own.senses, *lexicon._shared.senses]


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_phrase_of_the_lexicon_has_a_page(system):
    ruleset = ruleset_for(system)
    assert [each for each in every_phrase(ruleset) if not word_page(ruleset, each)] == []


def test_every_meaning_belongs_to_a_word():
    rulesets = map(ruleset_for, ("save", "mm3e"))
    senses = [
        sense for each in rulesets for phrase in every_phrase(each) for sense in lexicon_of(each).every_sense(phrase)
    ]
    assert {*MEANINGS} - {key for role, value, _ in senses for key in (role, f"{role}:{value}")} == set()


@pytest.mark.parametrize("system", ["save", "true20", "mm3e"])
async def test_the_examples_play(table, system):
    ruleset, refused = ruleset_for(system), []
    hero, weapon, foes, _ = style_of(ruleset).start
    await table.play(f"campaign system {system}\ncharacter add {hero}\nweapon add {weapon}\ncharacter add {foes}")
    pages = filter(None, (word_page(ruleset, each) for each in (*rule_words(ruleset), *every_phrase(ruleset))))
    lines = (line[0] for page in pages for line in page.lines if len(line) == 1 and not isinstance(line[0], str))
    for example in dict.fromkeys(each.text for each in lines):
        before, reply = (await table.store.load(HERE)).last_entry, await table.send(example)
        if reply.status != "ok" and "no damage to recover" not in reply.text:
            refused.append(f"{example}: {reply.text}")
        if await table.store.latest_changes((await table.store.load(HERE)).id, 1, since=before + 1):
            await table.play("undo")
    assert not refused, "\n".join(refused)
