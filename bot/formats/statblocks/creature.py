"""What a reader has gathered about one creature, and what it could not."""

from dataclasses import dataclass, field

from bot.formats.games import Game
from bot.rules import limits
from bot.rules.attacks import Attack, Routine
from bot.rules.effects import Effect
from bot.rules.sheets import Sheet
from grammar.text import name_key

_LONGEST_NOTE = 120
_ORDINALS = ("second", "third", "fourth", "fifth")


@dataclass(slots=True)
class Creature:
    name: str
    game: Game
    rating: str = ""  # its challenge rating, such as "3" or "1/2"
    stats: dict[str, int] = field(default_factory=dict)
    flags: set[str] = field(default_factory=set)
    bypass: str = ""
    unhealed: str = ""  # what stops its regeneration
    riders: dict[str, Effect] = field(default_factory=dict)  # that its block describes, by name
    played: set[str] = field(default_factory=set)  # the names of the special attacks that its weapons carry
    arsenal: dict[str, Attack | Routine] = field(default_factory=dict)  # by name key
    left_out: list[str] = field(default_factory=list)
    unplayed: list[str] = field(default_factory=list)  # the powers among those, which its sheet goes on naming
    remarks: list[str] = field(default_factory=list)

    @property
    def sheet(self) -> Sheet:
        flags, left_out = tuple(sorted(self.flags)), tuple(sorted(self.unplayed))
        sheet = Sheet(self.stats, flags, self.bypass, left_out=left_out, unhealed=self.unhealed)
        return sheet.with_arsenal(list(self.arsenal.values()))

    def leave_out(self, *phrases: str) -> None:
        for phrase in phrases:
            short = phrase if len(phrase) <= _LONGEST_NOTE else f"{phrase[:_LONGEST_NOTE]}…"
            if short not in self.left_out:
                self.left_out.append(short)

    def name_power(self, name: str) -> None:
        """One that is not played. Whatever is too long for a name is a sentence, and no power."""
        fits = 0 < len(name) <= limits.NAME and name.isprintable() and len(self.unplayed) < limits.LEFT_OUT
        if fits and name[0].isalnum() and name not in self.unplayed:
            self.unplayed.append(name)

    def set_bonus(self, stat: str, value: int | None) -> None:
        """For a stat of which 0 means none, and is left off the sheet."""
        if value:
            self.stats[stat] = value

    def arm(self, saved: Attack | Routine) -> bool:
        """Adds it, or replaces the one of its name. False if there was no room."""
        key = name_key(saved.name)
        if key not in self.arsenal and len(self.arsenal) >= limits.WEAPONS:
            self.leave_out(f"{saved.name}, as a sheet holds {limits.WEAPONS} weapons")
            return False
        self.arsenal[key] = saved
        return True

    def free_name(self, name: str) -> str | None:
        """`bite`, or if that is taken, `second bite`."""
        names = (name, *(f"{ordinal} {name}" for ordinal in _ORDINALS))
        return next((each for each in names if name_key(each) not in self.arsenal and len(each) <= limits.NAME), None)
