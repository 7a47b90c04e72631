"""Campaigns, their house rules and their GMs."""

from collections.abc import Iterable, Sequence

from bot.replies.reply import Reply, Tone
from bot.replies.sheets import foreign_stats, known_stats
from bot.replies.text import Line, bold, code, counted, joined, mention, small
from bot.replies.viewer import TABLE
from bot.rules.characters import Character
from bot.rules.options import chosen_values
from bot.rules.ruleset import Option, Ruleset
from bot.rules.state import Charter
from grammar.prose import listed


def _gm_line(gms: Sequence[int]) -> Line:
    if not gms:
        return ["No GM is set, so anyone may do anything. ", code("/campaign gm me"), " changes that."]
    return ["GM: ", *joined(mention(user) for user in gms)]


def _rule_lines(ruleset: Ruleset) -> list[Line]:
    chosen = chosen_values(ruleset)
    return [[code(f"{name} {chosen[name]}"), f" {option.help}"] for name, option in ruleset.options.items()]


def campaign_reply(ruleset: Ruleset, charter: Charter, characters: int, others: list[str]) -> Reply:
    name = f" ({ruleset.name})" * (ruleset.name != ruleset.title)
    lines: list[Line] = [[bold(ruleset.title), f"{name}. {ruleset.summary}"], *_rule_lines(ruleset)]
    lines += [_gm_line(charter.gms), [counted(characters, "character")]]
    lines += [[f"Also in this channel: {listed(others, most=25)}"]] if others else []
    return Reply(
        charter.name,
        lines,
        data={"name": charter.name, "system": ruleset.name, "options": chosen_values(ruleset), "others": others},
    )


def rules_reply(ruleset: Ruleset) -> Reply:
    return Reply(f"House rules in {ruleset.name}", _rule_lines(ruleset))


def rule_set_reply(ruleset: Ruleset, name: str, option: Option, value: str) -> Reply:
    lines: list[Line] = [[f"This sets {option.help}."]]
    return Reply(f"House rule: {name} {value}", lines + foreign_stats(ruleset, [name]), Tone.GOOD)


def system_reply(ruleset: Ruleset, characters: Sequence[Character]) -> Reply:
    lines: list[Line] = [[ruleset.summary]]
    if characters:
        lines.append(small("Sheets are kept, and each system remembers its own damage."))
        lines += foreign_stats(ruleset, known_stats(each.sheet for each in characters if TABLE.sees(each)))
    return Reply(f"System: {ruleset.title}", lines, Tone.GOOD, summary=f"System set to {ruleset.name}")


def gms_reply(gms: Sequence[int]) -> Reply:
    lines = [_gm_line(gms)] + [["Players may read, roll, attack and manage their own characters."]] * bool(gms)
    return Reply("Who runs this game", lines, Tone.GOOD, summary="Changed the GM")


def arrival_reply(
    title: str, ruleset: Ruleset, characters: Iterable[Character], summary: str = "", kept: str = ""
) -> Reply:
    """`kept` is the campaign that the channel has left."""
    lines: list[Line] = [[f"{ruleset.title} · {counted(len(TABLE.known(characters)), 'character')}"]]
    lines += [[f"{kept} is kept, and /campaign use goes back to it."]] if kept else []
    return Reply(title, lines, Tone.GOOD if summary else Tone.PLAIN, summary=summary)


def deleted_reply(name: str, playing: str | None) -> Reply:
    now = f"plays {playing}" if playing else "starts afresh"
    return Reply(f"Deleted {name}", [[f"This channel {now}. Undo brings {name} back, for up to 30 days."]], Tone.GRAVE)


def forgotten_reply(campaigns: int) -> Reply:
    return Reply("Forgotten", [[f"Your user id is gone from {counted(campaigns, 'campaign')}."]], private=True)
