"""What a front end is given to show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from typing import Any, Generic, Literal, NamedTuple, TypeVar
from zlib import crc32

from bot.replies.gauges import Gauge
from bot.replies.text import Line, plain
from bot.rules.ruleset import Ruleset
from grammar.text import name_key

UNSAVED = 0  # in a button, for the campaign of a channel that has saved nothing yet
T = TypeVar("T")


def number_for(name: str) -> int:
    """What a control holds for something with no id. It follows the name, so it never comes to mean another."""
    return crc32(name_key(name).encode())


class Tone(Enum):
    PLAIN = 0x5865F2
    GOOD = 0x3BA55D
    HARM = 0xF0A020
    GRAVE = 0xD83C3E
    SPARED = 0x7FA6C9  # an attack that did nothing
    QUIET = 0x80848E


class ButtonKind(StrEnum):
    """What a button does.

    Old messages keep these words and their numbers, so a number may be added at the end, and nothing else may change.
    """

    UNDO = "undo"  # log entry, its stamp
    REDO = "redo"  # log entry of the undo, its stamp
    AGAIN = "again"  # log entry, its stamp
    DETAILS = "details"  # log entry, its stamp
    ANSWER = "answer"  # question, choice, 1 if it consents
    NEXT = "next"  # round, character, fight
    SAVE = "save"  # waiting roll
    REROLL = "reroll"  # second chance, character
    STATUS = "status"  # page (negative to open a new message), 1 for the GM's view
    LOG = "log"  # newest entry, count, 1 for the GM's view
    MACROS = "macros"  # page
    STEP_IN = "stepin"  # fight, character
    TURN = "turn"  # round, character, fight, purpose
    PICK = "pick"  # purpose, the newest log entry when it was opened (negative to open it), page, each choice so far
    REPEAT = "repeat"  # log entry, its stamp
    OFFER = "offer"  # log entry, its stamp, attacker, target, a checksum of the maneuver's or the weapon's name
    TRACKER = "tracker"  # fight, how it is shown
    CREATURE = "creature"  # a checksum of its name in the bestiary
    SYSTEM = "system"  # a checksum of a system's name
    ARM = "arm"  # the first of the characters that one command added, how many
    IMPORT = "import"  # 0
    CALL = "call"  # log entry of a check or an attack for several players, its stamp; to reroll, then chance, character


class Button(NamedTuple):
    label: str
    kind: ButtonKind
    numbers: tuple[int, ...]
    primary: bool = False


class Option(NamedTuple):
    value: int
    label: str
    description: str = ""


class Menu(NamedTuple):
    """Choosing is a click, with each chosen option's value as one more number."""

    prompt: str
    kind: ButtonKind
    numbers: tuple[int, ...]
    options: tuple[Option, ...]
    several: bool = False


class FormCall(NamedTuple):
    """A command's form, to be opened."""

    command: str
    ruleset: Ruleset
    who: str = ""  # the characters that it is for, as a line names them


class Card(NamedTuple):
    name: str
    figures: str
    gauges: tuple[Gauge, ...]
    conditions: tuple[str, ...]


class Series(NamedTuple):
    name: str
    values: tuple[float, ...]


class Chart(NamedTuple):
    """Values are chances. One series is drawn as bars, and several as lines."""

    title: str
    labels: tuple[str, ...]
    series: tuple[Series, ...]
    reference: float | None = None  # a level to draw a line at
    highlight_from: int | None = None  # the first bar that is a success


class Picture(NamedTuple):
    subject: Card | Chart
    alt: str


class File(NamedTuple):
    name: str
    content: bytes


@dataclass(slots=True)
class Reply:
    """The title and the lines are the result, and must make sense alone: a notification shows nothing else."""

    title: str
    lines: list[Line] = field(default_factory=list)
    tone: Tone = Tone.PLAIN
    data: dict[str, Any] = field(default_factory=dict)
    working: list[Line] = field(default_factory=list)  # how the result came about, set apart in small print
    buttons: list[Button] = field(default_factory=list)
    menus: list[Menu] = field(default_factory=list)
    form: FormCall | None = None  # opened in the reply's place, if there is still time
    picture: Picture | None = None
    file: File | None = None
    status: Literal["ok", "refused", "failed"] = "ok"
    private: bool = False
    pings: tuple[int, ...] = ()  # the users who are notified: those whose turn or roll it is
    owing: tuple[int, ...] = ()  # users who are notified as well, because it leaves them a roll to make
    turns_page: bool = False  # replaces the message whose button was clicked
    revives_tracker: bool = False  # asks for the table's tracker to be posted again, if it has been deleted
    summary: str = ""  # for the log, if the title will not do
    announcement: Reply | None = None  # what the table is told, when the reply itself is private
    campaign: int = 0  # that the buttons belong to

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.title, *map(plain, self.lines), *map(plain, self.working)]))


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    items: Sequence[T]
    number: int
    count: int

    @property
    def label(self) -> str:
        return f" · page {self.number} of {self.count}" if self.count > 1 else ""

    def buttons(self, kind: ButtonKind, *extra: int) -> list[Button]:
        steps = (("Previous", self.number - 1), ("More", self.number + 1))
        return [Button(label, kind, (number, *extra)) for label, number in steps if 1 <= number <= self.count]


def page_of(items: Sequence[T], number: int, size: int | None) -> Page[T]:
    """With no `size`, everything is on one page."""
    size = size or len(items) or 1
    count = max(1, -(-len(items) // size))
    number = min(max(number, 1), count)
    return Page(items[(number - 1) * size : number * size], number, count)
