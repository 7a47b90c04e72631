"""Replies for when nothing was done."""

from bot.replies.reply import Reply, Tone
from bot.replies.text import Line, block, channel_link, code
from grammar.refusal import Refusal
from grammar.spans import Span
from grammar.text import printable

_EXCERPT = 34  # characters of a code block that fit a phone's screen


def refusal_reply(refusal: Refusal, command: str, usual_example: str, *, spell_out: bool) -> Reply:
    """`spell_out` lists the lines behind a question's choices, where there are no buttons to hold them."""

    lines: list[Line] = [[printable(refusal.message)]]
    if refusal.channel is not None:
        lines.append(["It belongs to another channel: ", channel_link(refusal.channel)])
    if refusal.at and refusal.at.line:
        lines.append(_pointer(refusal.at))
    if refusal.choices:
        shown = [choice for choice in refusal.choices if not choice.consents][: 10 if spell_out else 2]
        lines += [
            ["Try: " if not index else "Or: ", code(f"/{command} {choice.line}")] for index, choice in enumerate(shown)
        ]
    elif example := usual_example if refusal.example is None else refusal.example:
        lead = "For example: " if refusal.example is None else "Try: "
        lines.append([lead, code(example if example.startswith("/") else f"/{command} {example}")])
    return Reply("", lines, Tone.QUIET, status="refused", private=True)


def failure_reply(sentence: str) -> Reply:
    return Reply("", [[sentence]], Tone.QUIET, status="failed", private=True)


def _pointer(at: Span) -> Line:
    start = 0 if at.end <= _EXCERPT else max(0, at.start - _EXCERPT // 3)
    excerpt, lead = at.line[start : start + _EXCERPT], "…" * (start > 0)
    marked = max(1, min(at.end, start + _EXCERPT) - at.start)
    tail = "…" * (start + _EXCERPT < len(at.line))
    return block([lead + excerpt + tail, " " * (len(lead) + at.start - start) + "^" * marked])
