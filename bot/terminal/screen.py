"""Replies in colour, with pictures as text."""

import io
import sys

from rich.console import Console
from rich.progress import Progress
from rich.text import Text

from bot.game.request import Watcher
from bot.replies.reply import Card, Chart, Reply, Tone
from bot.replies.text import SMALL, Line, bold, code, percent, plain_piece

_STYLES = {"bold": "bold", "italic": "italic", "strike": "dim", "code": "cyan", "mention": "blue"}
_SIGNS = {Tone.HARM: "! ", Tone.GRAVE: "!! "}  # in ASCII, which every console has
_BAR_WIDTH = 60
_TO_TRY = ("/attack 4d6+2 lethal vs Ogre", "/status Ogre", "/roll 4d6kh3")


class Screen(Watcher):
    def __init__(self) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # an old console's code page has no boxes or arrows
        self._console = Console(highlight=False, soft_wrap=True)
        self._progress: Progress | None = None

    def welcome(self) -> None:
        self._print([bold("Toughness"), " · /help explains more, and /quit leaves. Try:"])
        for line in _TO_TRY:
            self._print(["  ", code(line)])

    def progress(self, fraction: float) -> None:
        if not self._console.is_terminal:
            return
        if self._progress is None:
            self._progress = Progress(console=self._console, transient=True)
            self._progress.add_task("Simulating", total=1)
            self._progress.start()
        self._progress.update(self._progress.task_ids[0], completed=fraction)

    def show(self, reply: Reply) -> None:
        if self._progress:
            self._progress.stop()
            self._progress = None
        if reply.title:
            self._console.print(Text(_SIGNS.get(reply.tone, "") + reply.title, f"bold #{reply.tone.value:06x}"))
        for line in reply.lines:
            self._print(line)
        for line in reply.working:
            self._print([SMALL, "  ", *line])
        if reply.picture:
            subject = reply.picture.subject
            for line in _bars(subject) if isinstance(subject, Chart) else _track(subject):
                self._print(line)
        self._console.print()

    def _print(self, line: Line) -> None:
        pieces = (
            (plain_piece(piece), "" if isinstance(piece, str) else _STYLES.get(piece.style, "")) for piece in line
        )
        self._console.print(Text.assemble(*pieces, style="dim" if SMALL in line else ""))


def _track(card: Card) -> list[Line]:
    """The rest of a card is in its reply's text."""
    boxed = [gauge for gauge in card.gauges if gauge.boxes and gauge.figure]
    width = max((len(gauge.label) for gauge in boxed), default=0)
    return [[f"{gauge.figure:>5} {gauge.label:<{width}} {gauge.drawn}"] for gauge in boxed]


def _bars(chart: Chart) -> list[Line]:
    """Series stand side by side."""
    highest = max(max(series.values) for series in chart.series) or 1
    gutter, width = max(map(len, chart.labels)), min(40, _BAR_WIDTH // len(chart.series) - 6)
    lines: list[Line] = [[bold(chart.title)]]
    if chart.series[1:]:
        lines.append([(" " * gutter + "".join(f"  {series.name:<{width + 6}}" for series in chart.series)).rstrip()])
    for place, label in enumerate(chart.labels):
        values = [series.values[place] if place < len(series.values) else None for series in chart.series]
        cells = [
            "" if value is None else f"{percent(value):>6} {'█' * round(width * value / highest)}" for value in values
        ]
        lines.append([(f"{label:>{gutter}}" + "".join(f" {cell:<{width + 7}}" for cell in cells)).rstrip()])
    return lines
