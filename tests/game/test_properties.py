"""Properties of whole conversations, through the real grammar and a real database."""

import itertools
import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cogs.messages import messages
from bot.commands import CATALOG
from bot.game.request import Caller, Request
from bot.storage.records import Place
from grammar.text import quoted
from tests.support import limits, strategies
from tests.support.table import GM, OWNER, blocking_table

CHANNELS = itertools.count(1000)
CAST = f"""
    character add Knight toughness 6 defense 14 hero 2 owner <@{OWNER}>
    character add Goblin x2
    character add Ogre hidden
"""
_who = st.sampled_from(["Knight", "Goblin 1", "Ogre", "all Goblin", "Troll"])
_names = st.text(min_size=1, max_size=64) | st.sampled_from(["=1+1", "@everyone", "'-x", "*_" * 32, "🐉" * 64])
changes = st.one_of(
    st.builds("attack +{} {} vs {}".format, st.integers(0, 20), st.sampled_from(["stun", "lethal hit +5"]), _who),
    st.builds("mark {} {}".format, _who, st.sampled_from(["2 stun", "stunned", "hurt", "dazed", "dying"])),
    st.builds(
        "{} {}".format,
        st.sampled_from(["heal", "exert", "character remove", "initiative add", "initiative remove"]),
        _who,
    ),
    st.builds("condition add {}: asleep {} rounds".format, _who, st.integers(1, 3)),
    st.builds("condition add {}: warded toughness +2, saves +1 until end of fight".format, _who),
    st.builds("attack {} vs {}".format, st.sampled_from(["will 30 or shaken 2 rounds", "affliction 20 will"]), _who),
    st.builds("character edit {} stealth +=3 dr 5/magic immune fire regeneration 5".format, _who),
    st.builds("character add {} fort -2 ac 9 natural 1 impervious 3 minion offstage".format, _names.map(quoted)),
    st.builds("character edit Goblin 2 name {} defense -14".format, _names.map(quoted)),
    st.builds("weapon add Knight: {} 4d6kh3[a;b]+1 stun hit -2 penetrating 2".format, _names.map(quoted)),
    st.sampled_from(["save", "track", "mm3e"]).map("campaign system {}".format),
    st.sampled_from(["saves player", "boxes 2/1/1/1"]).map("campaign rule {}".format),
    st.sampled_from(
        [
            "initiative start",
            "initiative end",
            "next",
            "next",
            "rest 2 minutes",
            "save",
            "reroll",
            "macro add hide 1d20 adv",
        ]
    ),
)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with blocking_table(str(tmp_path_factory.mktemp("properties") / "game.db")) as opened:
        yield opened


async def fresh_campaign(table, lines=()):
    place = Place(next(CHANNELS), 1)
    await table.play(CAST, GM, place)
    for line in lines:
        assert (await table.send(line, GM, place)).status != "failed", line
    return place


def assert_fit_for_discord(reply):
    for each in filter(None, (reply, reply.announcement)):
        sent = messages(each)
        assert len(sent) <= 4
        assert sent[0]["content"]
        for message in map(limits.as_json, sent):
            assert not limits.faults(message)
            assert not re.search("@everyone|@here|<@&", limits.text_of(message))


@settings(max_examples=40)
@given(st.lists(changes, max_size=14))
def test_undo_restores_the_state_exactly(shared, lines):
    table, run = shared

    async def check():
        place, states = await fresh_campaign(table), []
        for line in lines:
            before, reply = await table.state(place), await table.send(line, GM, place)
            assert reply.status != "failed", line
            assert_fit_for_discord(reply)
            if reply.status == "ok":
                states.append(before)
            else:
                assert await table.state(place) == before
        for before in reversed(states):
            await table.play("undo", GM, place)
            assert await table.state(place) == before

    run(check())


@settings(max_examples=40)
@given(st.lists(changes, max_size=14))
def test_export_then_import_gives_the_same_campaign(shared, lines):
    table, run = shared

    async def check():
        place = await fresh_campaign(table, lines)
        _, _, cast, macros = await table.state(place)
        for kind in ("json", "csv") if cast else ("json",):
            exported, copy = (await table.play(f"export {kind}", GM, place)).file.content, Place(next(CHANNELS), 1)
            await table.play("import", GM, copy, file=exported)
            assert (await table.play(f"export {kind}", GM, copy)).file.content == exported
            _, _, copied, copied_macros = await table.state(copy)
            fields = ["name", "sheet", "hidden", "offstage"] + ["owner", "conditions"] * (kind == "json")
            for old, new in zip(cast.values(), copied.values(), strict=True):
                assert [getattr(old, field) for field in fields] == [getattr(new, field) for field in fields]
            if kind == "json":
                assert copied_macros == macros
                assert (await table.play("status", place=copy)).text == (await table.play("status", place=place)).text

    run(check())


@pytest.mark.parametrize("command", CATALOG.commands)
def test_any_text_gets_a_result_or_a_clean_refusal(shared, command):
    (table, run), random = shared, Random(command)

    async def check(texts):
        place = await fresh_campaign(table)
        for text in texts:
            request = Request(place, Caller(GM), command, text)
            reply = await table.game.play(request)
            assert reply.status != "failed", text
            assert_fit_for_discord(reply)
            assert all(await table.game.suggest(request))

    for _ in range(2):
        run(check([strategies.garbled_line(random) for _ in range(14)]))


@settings(max_examples=200)
@given(
    strategies.rolls
    | st.sampled_from(["10000d1000000", "100x 100d20kh50 vs 9", "100x " + "1d2*" * 40 + "1 " + "_" * 800])
)
def test_every_roll_fits_one_message_and_its_totals_arrive(shared, text):
    table, run = shared
    reply = run(table.send(f"roll {text}", GM))
    assert reply.status != "failed"
    assert_fit_for_discord(reply)
    shown = "".join(limits.text_of(limits.as_json(message)) for message in messages(reply))
    assert all(f"**{total}**" in shown for total in reply.data.get("totals", []))
