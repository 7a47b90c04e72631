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
    offered = [_whole(command, choice.line) for choice in refusal.choices if not choice.consents]
    if refusal.choices:
        lines += [
            ["Or: " if index else "Try: ", code(line)] for index, line in enumerate(offered[: 10 if spell_out else 2])
        ]
    elif example := _whole(command, usual_example if refusal.example is None else refusal.example):
        is_pointer = not example.startswith(f"/{command} ")
        lines += [["This may help: " if is_pointer else "For example: ", code(example)]] * (example != f"/{command}")
    return Reply("", lines, Tone.QUIET, {"choices": offered}, status="refused", private=True)


def _whole(command: str, line: str) -> str:
    return line if line.startswith("/") else f"/{command} {line}".strip()


def failure_reply(sentence: str) -> Reply:
    return Reply("", [[sentence]], Tone.QUIET, status="failed", private=True)


def _pointer(at: Span) -> Line:
    start = 0 if at.end <= _EXCERPT else max(0, at.start - _EXCERPT // 3)
    excerpt, lead = at.line[start : start + _EXCERPT], "…" * (start > 0)
    marked = max(1, min(at.end, start + _EXCERPT) - at.start)
    tail = "…" * (start + _EXCERPT < len(at.line))
    return block([lead + excerpt + tail, " " * (len(lead) + at.start - start) + "^" * marked])
