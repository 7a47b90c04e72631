"""Campaigns, their house rules and their GMs."""

from collections.abc import Iterable, Sequence

from bot.replies.reply import Reply, Tone
from bot.replies.sheets import foreign_stats, known_stats
from bot.replies.text import Line, bold, channel_link, code, counted, joined, mention, small
from bot.replies.viewer import TABLE
from bot.rules.characters import Character
from bot.rules.options import chosen_values
from bot.rules.ruleset import Option, Ruleset
from bot.rules.state import CampaignSettings
from grammar.prose import listed

_PLAYERS_MAY = "Players may read, roll, attack and manage their own characters."


def _gm_line(gms: Sequence[int]) -> Line:
    if not gms:
        return ["No GM is set, so anyone may do anything. ", code("/campaign gm me"), " changes that."]
    return ["GM: ", *joined(mention(user) for user in gms)]


def _rule_lines(ruleset: Ruleset) -> list[Line]:
    chosen = chosen_values(ruleset)
    return [[code(f"{name} {chosen[name]}"), f" {option.help}"] for name, option in ruleset.options.items()]


def campaign_reply(
    ruleset: Ruleset, charter: CampaignSettings, characters: int, others: list[str], deleted: list[str]
) -> Reply:
    name = f" ({ruleset.name})" * (ruleset.name != ruleset.title)
    lines: list[Line] = [[bold(ruleset.title), f"{name}. {ruleset.summary}"], *_rule_lines(ruleset)]
    lines += [_gm_line(charter.gms), [counted(characters, "character")]]
    lines += [[f"Also in this channel: {listed(others, most=25)}"]] if others else []
    lines += [["Deleted, and kept for ", code("/campaign restore"), f": {listed(deleted, most=25)}"]] if deleted else []
    data = {"name": charter.name, "system": ruleset.name, "options": chosen_values(ruleset)}
    return Reply(charter.name, lines, data=data | {"others": others, "deleted": deleted})


def rules_reply(ruleset: Ruleset) -> Reply:
    return Reply(f"House rules in {ruleset.title}", _rule_lines(ruleset))


def rule_set_reply(ruleset: Ruleset, name: str, option: Option, value: str) -> Reply:
    lines: list[Line] = [[f"This sets {option.help}."]]
    return Reply(f"House rule: {name} {value}", lines + foreign_stats(ruleset, [name]), Tone.GOOD)


def system_reply(ruleset: Ruleset, characters: Sequence[Character]) -> Reply:
    lines: list[Line] = [[ruleset.summary]]
    if characters:
        lines.append(small("Sheets are kept, and each system remembers its own damage."))
        lines += foreign_stats(ruleset, known_stats(each.sheet for each in characters if TABLE.sees(each)))
    return Reply(f"System: {ruleset.title}", lines, Tone.GOOD, summary=f"System set to {ruleset.title}")


def new_gm_line(user: int) -> Line:
    return [
        mention(user),
        f" is now the GM, since hiding needs one. {_PLAYERS_MAY} ",
        code("/campaign gm"),
        " changes it.",
    ]


def nothing_hidden_line() -> Line:
    return ["With no GM, anyone can see what is hidden. ", code("/campaign gm me"), " changes that."]


def gms_reply(gms: Sequence[int]) -> Reply:
    lines: list[Line] = [_gm_line(gms), [_PLAYERS_MAY if gms else "Until then, anyone can see what is hidden."]]
    return Reply("Who runs this game", lines, Tone.GOOD, summary="Changed the GM")


def arrival_reply(
    title: str, ruleset: Ruleset, characters: Iterable[Character], summary: str = "", kept: str = ""
) -> Reply:
    """`kept` is the campaign that the channel has left."""
    lines: list[Line] = [[f"{ruleset.title} · {counted(len(TABLE.known(characters)), 'character')}"]]
    lines += [[f"{kept} is kept, and /campaign use goes back to it."]] if kept else []
    return Reply(title, lines, Tone.GOOD if summary else Tone.PLAIN, summary=summary)


def shared_line(name: str, channel: int) -> Line:
    return [f"{name} belongs to ", channel_link(channel), ". This channel now shares it, and changes it for both."]


def deleted_reply(name: str, playing: str | None, elsewhere: int | None) -> Reply:
    """`elsewhere` is the campaign's own channel, if that is not this one."""
    now = f"This channel plays {playing}." if playing else "This channel starts afresh."
    where: Line = [] if elsewhere is None else [" in ", channel_link(elsewhere)]
    way_back: Line = ["For 30 days, ", code(f"/campaign restore {name}"), *where, " brings it back."]
    return Reply(f"Deleted {name}", [[now], way_back], Tone.GRAVE)


def restored_reply(name: str, was_called: str) -> Reply:
    lines: list[Line] = (
        [[f"It has a new name, since another here is called {was_called}."]] if name != was_called else []
    )
    return Reply(f"Restored {name}", [*lines, [code(f"/campaign use {name}"), " switches to it."]], Tone.GOOD)


def idle_warning(names: Sequence[str], days: int) -> Reply:
    keep: Line = ["To keep everything, send any ", code("/roll"), f" in {listed(names, 'or')}. "]
    keep += [code("/export"), " saves a copy."]
    why = f"Nobody has played here for a while, and my host does not keep idle campaigns. {days} days are left."
    return Reply(f"I am going to delete the {_campaigns(names)}", [[why], keep])


def idle_deleted_reply(names: Sequence[str]) -> Reply:
    way_back: Line = ["For 30 days, ", code(f"/campaign restore {names[-1]}"), " brings it back."]
    others: list[Line] = [[code("/campaign show"), " lists the others."]] if names[1:] else []
    return Reply(f"Deleted the idle {_campaigns(names)}", [way_back, *others])


def _campaigns(names: Sequence[str]) -> str:
    return f"campaign{'s' * bool(names[1:])} {listed(names)}"


def forgotten_reply(campaigns: int) -> Reply:
    return Reply("Forgotten", [[f"Your user id is gone from {counted(campaigns, 'campaign')}."]], private=True)
