"""An attack's line that points at its target without `vs`."""

import re

from grammar.keywords import pattern, spellings
from grammar.phrases import Phrase, phrase_in
from grammar.reader import NameFinder
from grammar.spans import whole
from grammar.text import fold

_VERSUS = re.compile(pattern(spellings("VS")))
_TOWARDS = ("at", "on", "->", "→")


def with_versus(line: str, names: NameFinder) -> str:
    """The line with `vs` in it, if there is only one place for that. Otherwise it is left to be refused."""
    if _VERSUS.search(fold(line).partition(" # ")[0]) or not (words := phrase_in(whole(line))):
        return line
    places = [
        word.at
        for index, word in enumerate(words.words[:-1])
        if word.key in _TOWARDS and _opens_with_name(words[index + 1 :], names)
    ]
    if places:
        return line if places[1:] else places[0].replaced("vs")
    # "Gorgon smashes Owl" has a name at each end.
    actor = max(names.actors(words), default=0)
    ends = (words[start:] for start in range(actor + 1, len(words)) if actor and words.words[start - 1].key != "by")
    target = next((end for end in ends if len(end) in names.exact(end)), None)
    return target.at.replaced(f"vs {target.at.text}") if target else line


def _opens_with_name(words: Phrase, names: NameFinder) -> bool:
    return bool(names.exact(words) or names.partial(words))
