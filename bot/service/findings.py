"""What `toughness doctor` can say about one thing."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    level: Literal["ok", "note", "FAIL"]  # a note is worth reading, but does not stop the bot
    subject: str
    fact: str
    remedy: str = ""

    def __str__(self) -> str:
        return f"{self.level:<5}{self.subject}: {self.fact}" + (f"\n     To mend: {self.remedy}" if self.remedy else "")
