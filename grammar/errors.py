"""Says where reading stopped and what could stand there, in a sentence with no role's name in it."""

from itertools import takewhile

from grammar.lexicon import EXPECTED, spellings
from grammar.names import NameScanner
from grammar.near_misses import near_misses
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal, mend
from grammar.scanner import Token
from grammar.slots.reading import as_note, misspelt, unplayed
from grammar.syntax import Name

_LONGEST_GUESS = 6  # pieces
_PLACES_OFFERED = 3


def explain(rule: str, scanner: NameScanner, place: int, accepted: frozenset[str], so_far: list[Token]) -> Refusal:
    """`place` is the furthest piece that any reading reached, and `accepted` the roles that could stand there."""
    tokens, at = scanner.words(place), scanner.span(place, place + 1)
    slip = next((each for each in tokens if each.role == "SLIP"), None)
    name = _missing_name(scanner, place, accepted)
    if name and (not slip or scanner.is_capital(place) or scanner.table.resembles(name)):
        return scanner.table.unknown(name)
    if slip:
        return misspelt(at, slip.value)
    if rule in ("attack", "hypothetical") and scanner.kinds[place] in ("end", "note") and not scanner.has_versus:
        return _no_target(scanner)
    is_an_action = rule in ("attack", "hypothetical", "action")
    if known := next((each for each in (*tokens, *so_far * is_an_action) if each.role == "UNPLAYED"), None):
        return unplayed(scanner.span(known.start, known.end), known.value)
    if scanner.is_free(place) and len(at.text) > 2:
        words = (word for role in sorted(accepted) for word in spellings(role) if len(word) > 2)
        if close := near_misses(at.text, words, slips=1):
            return misspelt(at, close[0])
    waiting = next((each.role for each in reversed(so_far[-2:]) if each.role != "NUMBER"), "")
    hint = (EXPECTED.get(waiting) if "NOTE" not in accepted else "") or _expected(rule, scanner, accepted)
    if scanner.kinds[place] in ("end", "note"):
        after = f" after {cited(scanner.span(so_far[-1].start, place).text)}" if so_far else ""
        return Refusal(f"Something is missing{after}. {hint}".strip(), at=at)
    at = scanner.span(place, max([place + 1, *(each.end for each in tokens)]))
    choices = [as_note(at)] if "NOTE" in accepted and scanner.is_free(place) else []
    return Refusal(f"I could not read {cited(at.text)} there. {hint}".strip(), at=at, choices=choices)


def _expected(rule: str, scanner: NameScanner, accepted: frozenset[str]) -> str:
    system = scanner.table.lexicon.system
    if accepted <= {"NAME", "NEW_NAME", "STAGING"}:
        return "Say which character, before anything else."
    if "ACTION" in accepted:
        maneuvers = (name for name, each in system.maneuvers.items() if each.alone and each.spellings)
        return f"In {system.name}, the actions are {listed(dict.fromkeys([*system.actions, *maneuvers]), most=40)}."
    if "LEVEL" in accepted:
        return f"In {system.name}, damage is {listed(system.levels, 'or')}."
    return EXPECTED.get(rule, "")


def _missing_name(scanner: NameScanner, place: int, accepted: frozenset[str]) -> Name | None:
    """The words that stand where a name was wanted. Of those that could be it, the most that are like someone's."""
    start = place + ("ANOTHER" in accepted and scanner.keys[place] in (",", "and", "&"))
    is_wanted = "NAME" in accepted or start > place or (scanner.keys[place - 1] == "," and scanner.is_capital(place))
    is_only_name = accepted <= {"NAME", "NEW_TARGET", "HIDING"} and scanner.kinds[start] == "word"
    if not is_wanted or not (
        scanner.is_free(start) or scanner.is_capital(start) or scanner.kinds[start] == "quoted" or is_only_name
    ):
        return None
    end = start + 1
    while end < start + _LONGEST_GUESS and scanner.kinds[end - 1] == "word":
        is_numbered = scanner.kinds[end] in ("number", "die_and_bonus") and scanner.table.starting(
            scanner.name(start, end).key
        )
        if not (scanner.is_free(end) or scanner.is_capital(end) or is_numbered):
            break
        end += 1
    whole = scanner.name(start, end)
    # Words in lower case after a name that is nearly someone's are the rest of the line, as in "Knigth prone".
    ends = takewhile(lambda stop: stop == end or not scanner.is_capital(stop), range(end, start, -1))
    guesses = (scanner.name(start, stop) for stop in ends)
    return (
        whole if scanner.table.starting(scanner.keys[start]) else next(filter(scanner.table.resembles, guesses), whole)
    )


def _no_target(scanner: NameScanner) -> Refusal:
    choices = list[Choice]()
    for place in range(scanner.size - 1, 0, -1):
        is_name = scanner.is_capital(place) and not scanner.is_capital(place - 1)
        if len(choices) < _PLACES_OFFERED and (is_name or scanner.table.mention(scanner.name(place, place + 1))):
            before, at = scanner.span(place - 1, place), scanner.span(place, place + 1)
            if scanner.is_free(place - 1) and near_misses(before.text, ("vs", "versus", "against"), slips=1):
                return misspelt(before, "vs")
            choices += [] if scanner.keys[place - 1] == "by" else [mend(at, f"vs {at.text}")]
    end = scanner.size
    # A name that opens the line is more likely its attacker, if a weapon or someone unknown follows.
    is_plain = not any(each.role in ("WEAPON", "WORD") for place in range(1, end) for each in scanner.words(place))
    if not choices and is_plain and scanner.table.mention(scanner.name(0, 1)):
        choices = [Choice("vs", f"vs {scanner.line}")]
    return Refusal("Say who is attacked: add vs and a name.", at=scanner.span(end, end), choices=choices)
