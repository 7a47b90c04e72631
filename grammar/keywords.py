"""Every keyword of the language, by the terminal that the `.lark` files know it as.

Each entry is one meaning, with `|` between its spellings. The first spelling is its key: the parser
hands that on, whichever was typed, and autocomplete offers it. A word is a keyword only where the
grammar expects its terminal.
"""

import re
from collections.abc import Iterable
from functools import cache

from grammar.text import fold


def _save(*names: str) -> str:
    return "|".join(name + ending for name in names for ending in ("", " save", " saving throw"))


_AREAS = "|".join(f"{shape} area|area {shape}" for shape in ("burst", "cloud", "cone", "cylinder", "line", "shapeable"))
_ENERGIES = ("acid", "cold", "electricity", "fire", "sonic")

KEYWORDS: dict[str, tuple[str, ...]] = {
    # Attacks
    "VS": ("vs|vs.|versus|against|v.",),
    "BY": ("by",),
    "TYPE": ("lethal", "stun|stunning|nonlethal|non-lethal|non lethal|subdual"),
    "HIT": ("hit", "to hit|to-hit"),
    "ATTACK": ("attack|atk|to attack|attack bonus",),
    "DAMAGE": ("damage|dmg|to damage|damage bonus|rank",),
    "MANEUVER": (
        "flanking|flank|flanked",
        "charge|charging|charges",
        "cover|partial cover|behind cover|in cover|has cover",
        "total cover",
        "concealed|concealment|partial concealment",
        "total concealment|totally concealed",
        "power attack|power attack for|power attacking|power-attack",
        "accurate|accurate attack",
        "all-out|all out|all-out attack|all out attack",
        "defensive|defensive attack",
    ),
    "REACH": ("close|melee", "ranged", "perception|perception ranged|perception range"),
    "PROPERTY": (f"area|{_AREAS}|perception area", "multiattack|multi-attack", "cumulative"),
    "AFFLICTION": ("affliction|affliction rank",),
    "WEAKEN": ("weaken",),
    "OUTCOME": (
        "half|for half|save for half|halves|half damage|for half damage|save for half damage",
        "negates|negate|to negate|save negates",
    ),
    "OR": ("or|or be|or is|or become|or fall|or be knocked|or knocked|save or|save or be",),
    "DC": ("dc",),
    "SAVE": ("save",),
    "SWITCH": (
        "crit|critical|critical hit",
        "autohit|auto-hit",
        "full|full attack|full-attack",
        "routine|routine check",
        "compare",
    ),
    "ANYWAY": ("anyway",),
    "ROLLED": ("rolled",),
    "TOTAL": ("total",),
    "SETTING": ("confirm", "penetrating", "improved critical"),
    "SIMULATION": ("battles", "seed"),
    "AND": ("and|&|plus",),
    "THEN": ("then|and then",),
    "LINK": ("resisted by|overcome by|resisted and overcome by|linked|linked to|linked with",),
    "DESCRIPTION": ("sneak attack", "touch attack"),  # in which "attack" claims no number
    # Sheets
    "STAT": (
        _save("toughness", "tough") + "|damage save",
        _save("fort", "fortitude"),
        _save("ref", "reflex"),
        _save("will"),
        "natural|natural armor|natural armour",
        "ac|armor class|armour class",
        "defense|defence|def",
        "dodge",
        "parry",
        "initiative|init",
        "dr|damage reduction",
        "regeneration|regen|fast healing",
        "impervious|impervious toughness",
        "hero|hero points|hero point",
        "conviction|conviction points|conviction point",
        "defensive roll",
        *(f"resist {energy}|{energy} resistance|resistance to {energy}" for energy in _ENERGIES),
    ),
    "FLAG": ("minion|minions", "evasion"),
    "IMMUNE": ("immune|immune to|immunity|immunity to",),
    "NOT": ("not|no",),
    "NONE": ("none",),
    "FROM": ("from",),
    "RENAME": ("name|rename",),
    "MINE": ("mine",),
    "OWNER": ("owner",),
    "NOBODY": ("none|nobody",),
    "STAGING": ("hidden", "visible|not hidden|unhidden|revealed", "offstage|off-stage", "onstage|on-stage"),
    # The rest
    "UNIT": ("rounds|round|rds|rd|r", "minutes|minute|mins|min|m", "hours|hour|hrs|hr|h", "days|day|d", "weeks|week"),
    "OVERNIGHT": ("overnight|for the night",),
    "TOGETHER": ("together|as a group|as one|grouped",),
    "SECRET": ("secret|secretly|hidden|private|privately|blind|gm|whisper",),
    "TARGET_KIND": (  # what may stand between "vs" and a roll's target
        "ac|armor class|armour class|dc|sr|spell resistance|defense|defence|def|touch|flat-footed|flat footed|"
        "flatfooted|cmd|dodge|parry|toughness|fort|fortitude|reflex|will|tn|target number|difficulty",
    ),
    "EDGE": ("adv|advantage", "dis|disadv|disadvantage"),
    "ME": ("me",),
    "GM_CHANGE": ("add", "remove", "clear"),
    "CLASH": ("replace", "copy", "skip"),
    "HIDDEN": ("hidden|secret",),
    "EXPORT_KIND": ("json", "csv", "log", "rules|rule file|system"),
    "FULL": ("full",),
}

# Stats that the rules do not know, but that tables so often keep that one ends a new character's name.
COMMON_STATS = (
    "hp", "str", "dex", "con", "int", "wis", "cha", "sta", "agl", "fgt", "awe", "pre", "strength", "dexterity",
    "constitution", "intelligence", "wisdom", "charisma", "stamina", "agility", "fighting", "intellect", "awareness",
    "presence", "armor", "armour", "speed", "bab", "grapple", "acrobatics", "appraise", "athletics", "balance", "bluff",
    "climb", "concentration", "craft", "deception", "diplomacy", "disable device", "disguise", "drive", "escape artist",
    "expertise", "fly", "gather information", "handle animal", "heal", "hide", "insight", "intimidate", "intimidation",
    "investigation", "jump", "knowledge", "listen", "medicine", "move silently", "notice", "open lock", "perception",
    "perform", "persuasion", "ride", "search", "sense motive", "sleight of hand", "spellcraft", "spot", "stealth",
    "survival", "swim", "technology", "treatment", "tumble", "use magic device", "vehicles", "close combat",
    "ranged combat", "pl", "power level",
)  # fmt: skip


@cache
def spellings(terminal: str) -> dict[str, str]:
    """Each spelling of a terminal, with its key."""
    return {spelling: entry.partition("|")[0] for entry in KEYWORDS[terminal] for spelling in entry.split("|")}


def keys(terminal: str) -> list[str]:
    return [entry.partition("|")[0] for entry in KEYWORDS[terminal]]


IMPORT_WORDS = (*spellings("CLASH"), *spellings("HIDDEN"))


def last_of(text: str, *terminals: str) -> str | None:
    """Which of the terminals is the last to be spelled in a text."""
    found = (terminal for word in reversed(fold(text).split()) for terminal in terminals if word in spellings(terminal))
    return next(found, None)


def pattern(words: Iterable[str]) -> str:
    """A regular expression for any of the words, whole. A digit may touch one, as in `rolled10`."""
    choices = "|".join(re.escape(word).replace(r"\ ", " +") for word in sorted(words, key=len, reverse=True))
    return rf"(?<![^\W\d])(?:{choices})(?![^\W\d]|['/-][^\W\d])"
