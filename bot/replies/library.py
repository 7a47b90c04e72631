"""A user's library. Only its owner reads these."""

from collections.abc import Sequence

from bot.replies.reply import Reply, Tone
from bot.replies.sheets import figures, sheet_lines
from bot.replies.text import Line, bold, code, small
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.ruleset import Ruleset
from grammar.prose import listed
from grammar.text import typeable

_WITH_FIGURES = 30


def _reply(title: str, lines: list[Line], characters: Sequence[Character], tone: Tone = Tone.PLAIN) -> Reply:
    return Reply(title, lines, tone, {"names": [each.name for each in characters]}, private=True)


def _how_to_add(character: Character) -> Line:
    hidden = " Where you are the GM, it arrives hidden." * character.hidden
    return ["In any campaign, ", code(f"/character add {typeable(character.name)}"), f" brings it in.{hidden}"]


def kept_reply(ruleset: Ruleset, kept: Sequence[Character], replaced: Sequence[Character], count: int) -> Reply:
    lines = [] if kept[1:] else sheet_lines(ruleset, kept[0])
    lines += [_how_to_add(kept[0]), small(f"Your library holds {count} of {limits.LIBRARY}.")]
    if replaced:
        lines.append([bold(f"That replaces your earlier {listed((each.name for each in replaced), most=10)}.")])
        lines += [] if replaced[1:] else sheet_lines(ruleset, replaced[0])
    return _reply(f"Saved {listed((each.name for each in kept), most=3)} to your library", lines, kept, Tone.GOOD)


def removed_reply(ruleset: Ruleset, character: Character) -> Reply:
    return _reply(f"Removed {character.name} from your library", sheet_lines(ruleset, character), [character])


def shown_reply(ruleset: Ruleset, character: Character) -> Reply:
    return _reply(character.name, [*sheet_lines(ruleset, character), _how_to_add(character)], [character])


def library_reply(ruleset: Ruleset, kept: Sequence[Character]) -> Reply:
    lines: list[Line]
    if not kept:
        lines = [["It is empty. ", code("/library save Knight"), " keeps a character for any campaign."]]
    elif kept[_WITH_FIGURES:]:
        lines = [[", ".join(each.name for each in kept[start : start + 20])] for start in range(0, len(kept), 20)]
    else:
        lines = [[bold(each.name), f" {figures(ruleset, each.sheet)}" + " · hidden" * each.hidden] for each in kept]
    lines += [_how_to_add(each) for each in kept[:1]]
    return _reply(f"Your library · {len(kept)} of {limits.LIBRARY}", lines, kept)
