from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image

from bot.cogs.messages import messages
from bot.replies import markdown
from bot.replies.pictures import FILLED, WIDTH, draw
from bot.replies.reply import Card, Reply, Tone
from bot.replies.text import block, bold, code, percent, small
from tests.support import limits

PIECES = ["*", "**", "_", "~~", "`", "\\", "[a](b)", "<#1>", "<t:1>", "# ", "> ", "- ", "1. ", "a", "2", " b"]


@given(st.lists(st.sampled_from(PIECES), min_size=1).map(lambda pieces: "".join(pieces).strip()))
def test_text_survives_a_markdown_parser_as_text(text):
    opening, inline, _ = MarkdownIt().enable("strikethrough").parse(markdown.render([text + "x"]))
    assert opening.type == "paragraph_open"
    assert [(child.type, child.content) for child in inline.children] == [("text", text + "x")]


@pytest.mark.parametrize(
    "text",
    ["@everyone", "<@123>", "<@&5>", "https://example.invalid", "discord.gg/x", "www.x.invalid", "||hid||", ":skull:"],
)
def test_nothing_pings_links_or_hides(text):
    assert text not in markdown.render([text, bold(text)]) + markdown.title(text)


@pytest.mark.parametrize("start", ["# ", "-# ", ">>> ", "- ", "1. "])
def test_text_cannot_start_a_heading_or_small_print_of_its_own(start):
    [message] = messages(Reply("", [[f"{start}a"], [f"b\n{start}c"], small(f"{start}d")]))
    rows = message["content"].split("\n")
    assert [row.startswith(start) for row in (*rows[:2], rows[2].removeprefix("-# "))] == [False] * 3
    assert len(rows) == 3


def test_the_result_is_the_content_and_the_working_is_small_print_in_the_colour():
    working = [["Save: ", bold(9)], block(["a", "b"])]
    [message] = messages(Reply("Ogre: *", [[bold("Now: "), "prone"]], Tone.GRAVE, working=working, pings=(7,)))
    assert message["content"] == "🛑 **Ogre: \\*** <@7>\n**Now:** prone"
    assert message["embed"].description == "-# Save: **9**\n```\na\nb\n```"
    assert message["embed"].colour.value == Tone.GRAVE.value


def test_a_backtick_cannot_close_a_code_span():
    assert markdown.render([code("a`b")]).count("`") == 2


@pytest.mark.parametrize("unit", ["*", "🐉", "@"])
def test_long_text_runs_on_within_the_limits_and_loses_nothing(unit):
    lines, working = [[unit * 50]] * 40, [[unit * 1500, bold(unit * 500)], ["end"]]
    reply = Reply(unit * 300, lines, Tone.SPARED, working=working, owing=tuple(range(10**18, 10**18 + 25)))
    sent = [limits.as_json(message) for message in messages(reply)]
    assert not [fault for message in sent for fault in limits.faults(message)]
    whole = "".join(map(limits.text_of, sent)).partition("\n")[2]
    assert whole.count(markdown.escape(unit)) == 4000
    assert whole.endswith("end")


def test_what_outgrows_the_follow_ups_arrives_as_a_file():
    sent = messages(Reply("Long", [["x" * 3000]] * 9))
    assert len(sent) == 4
    assert sent[0]["files"][0].fp.read().count(b"x") == 27_000


def test_percent_never_rounds_to_certainty():
    assert [percent(chance) for chance in (0, 0.0001, 0.25, 0.1234, 0.9999, 1)] == [
        "0%",
        "<0.1%",
        "25%",
        "12.3%",
        ">99.9%",
        "100%",
    ]


async def picture_of(table, lines):
    picture = (await table.play(lines)).picture
    return Image.open(BytesIO(draw(picture.subject))), picture.alt


async def test_the_card_fills_a_box_for_each_mark(table):
    def filled(image):
        return next(
            (count for count, colour in image.getcolors(1 << 20) if "#{:02x}{:02x}{:02x}".format(*colour) == FILLED), 0
        )

    blank, _ = await picture_of(table, "campaign system track\ncharacter add Ogre\nstatus Ogre")
    one, _ = await picture_of(table, "mark Ogre hurt\nstatus Ogre")
    three, alt = await picture_of(table, "mark Ogre hurt, dying\nstatus Ogre")
    assert (filled(blank), filled(three)) == (0, 3 * filled(one))
    assert filled(one) > 1000
    assert "Hurt 11+: 2 of 3" in alt


@pytest.mark.parametrize(
    "pair", [("Élodie", "Èlodie"), ("Nguyễn", "Nguyện"), ("Ὀδυσσεύς", "Ἀχιλλεύς"), ("Їжак", "Ёжик")]
)
def test_latin_greek_and_cyrillic_names_are_drawn(pair):
    """Letters that the font lacked would be left out, or all be drawn as the same box."""
    first, second = (draw(Card(name, "Toughness 4", (), ())) for name in pair)
    assert first != second


async def test_a_name_that_the_font_lacks_is_left_to_the_text(table):
    first, alt = await picture_of(table, "character add 龍王 toughness 4\nstatus 龍王")
    second, _ = await picture_of(table, "character add تنين🐉 toughness 4\nstatus تنين🐉")
    assert first.tobytes() == second.tobytes()
    assert "龍王" in alt


@pytest.mark.parametrize(
    "line", ["odds 7", "odds 1d1000000*1000", "odds 8d6! vs 30", "odds +9 stun vs Ogre compare", "roll 1d20\nfairness"]
)
async def test_charts_are_drawn(table, line):
    image, alt = await picture_of(table, line)
    assert (image.width, bool(alt)) == (WIDTH, True)
    assert len(image.getcolors(1 << 20)) > 3
