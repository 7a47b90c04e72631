"""An attack's line that points at its target without `vs`."""

import re

from grammar.keywords import pattern, spellings
from grammar.phrases import Phrase, phrase_in
from grammar.reader import NameFinder
from grammar.spans import whole
from grammar.text import fold

_VERSUS = re.compile(pattern(spellings("VS")))
_LONGEST_VERB = 6  # words, with the weapon's
_TOWARDS = ("at", "on", "to", "->", "→")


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
    # "Gorgon smashes Owl" opens with one name, and after a verb comes another.
    actor = max(names.actors(words), default=0)
    after_by = (words[index:] for index, word in enumerate(words.words, 1) if word.key == "by")
    if not actor or any(rest and _opens_with_name(rest, names) for rest in after_by):
        return line
    if words[actor:][1:] and words.words[actor].key in ("takes", "take", "suffers"):
        return words.at.replaced(f"{words[actor + 1 :].at.text} vs {words[:actor].at.text}")
    starts = range(actor + 1, min(len(words), actor + _LONGEST_VERB + 1))
    target = next((words.words[start].at for start in starts if names.actors(words[start:])), None)
    return target.replaced(f"vs {target.text}") if target else line


def _opens_with_name(words: Phrase, names: NameFinder) -> bool:
    return bool(names.exact(words) or names.partial(words) or names.elsewhere(words))
