"""Every command, as the slash menu, the forms, `/help` and the terminal describe it."""

from typing import NamedTuple

from grammar.near_misses import near_misses
from grammar.parser import Parser, whole
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.spans import Span
from grammar.text import fold


class Command(NamedTuple):
    name: str
    summary: str
    examples: tuple[str, ...] = ("",)
    asks: str = ""  # the label of the form that opens when the text is left out; empty if none is needed
    more: str = ""
    requires_text: bool = False

    @property
    def takes_text(self) -> bool:
        return any(self.examples)

    @property
    def example(self) -> str:
        return f"/{self.name} {self.examples[0]}".strip()


GROUPS = {
    "character": "Add, edit and remove characters",
    "weapon": "Save a character's weapons",
    "macro": "Save your own rolls",
    "condition": "Set and lift special effects",
    "initiative": "Run the order of turns",
    "campaign": "Campaigns, their rules and their GM",
}

_ALL = (
    Command(
        "attack",
        "Attack a character, and keep the damage",
        (
            "4d6+2 lethal vs Ogre",
            "+12 stun vs Ogre rolled 10",
            "greatclub by Ogre vs Adept",
            "+6 lethal hit +8 crit vs Goblin 1, Goblin 2",
            "6d6 stun vs all Goblin # fireball",
        ),
        "Damage, then vs and the target",
        "Give dice, a bonus or a saved weapon, and stun, lethal or a word such as sword. Optional: by NAME, hit +N to "
        "roll to hit, save +N for cover, autohit, crit, and anyway. For real dice, hit 12+8 gives the attack die, and "
        "rolled N or total N the deciding one. A bestiary creature joins when it is first attacked.",
        requires_text=True,
    ),
    Command(
        "roll",
        "Roll dice",
        ("1d20+5", "4d6kh3", "1d20+3 adv dodge check", "6x 4d6dl1", "1d20+7 vs 15", "secret 1d20+2"),
        "The dice to roll",
        "Dice: NdX, d%, dF, with + - * / and brackets. Keep or drop: kh kl dh dl. Explode: ! or !>=5. Reroll: ro1 "
        "once, rr1 until clear. Floor and cap: mi2, ma5. Count successes: cs>=7. Words at the end are a label. In "
        "the reply, a struck die was dropped, ↻ was rerolled, ! exploded and ✓ succeeded.",
        requires_text=True,
    ),
    Command(
        "character add",
        "Add a character, a group, or a creature from the bestiary",
        (
            "Knight toughness 6 defense 15 mine",
            "Ogre",
            "Goblin x4",
            "Brute fort +6 natural +5 ac 16 hidden",
            "Grok from Ogre",
        ),
        "A name, then its stats",
        "A sheet needs toughness, or fort (with natural armor). Optional: ac or defense, dodge, init, mine, "
        "owner @player, hidden and offstage. Put a name in quotes if it holds a keyword. See /help bestiary.",
    ),
    Command(
        "character edit",
        "Change a character's stats, name or owner",
        ("Knight defense 16", "Adept owner @player", "Adept name Mira", "Ogre visible", "Ogre toughness none"),
        "A name, then what changes",
    ),
    Command("character remove", "Remove characters", ("Ogre", "all Goblin"), "Who to remove"),
    Command(
        "weapon add",
        "Save a weapon, to attack with it by name",
        ("Knight: longsword 1d8+3 lethal hit +6",),
        "Character: weapon, damage, type, hit",
    ),
    Command("weapon remove", "Remove a saved weapon", ("Knight: longsword",), "Character: weapon"),
    Command("macro add", "Save a roll under a one-word name", ("stealth 1d20+7",), "A name, then the roll"),
    Command("macro remove", "Remove one of your macros", ("stealth",), "The macro's name"),
    Command("macro list", "List your macros"),
    Command("status", "Show the fight, or one character's card", ("", "Ogre")),
    Command("mark", "Add damage by hand", ("Ogre 4 stun", "Ogre disabled", "Adept 2 hurt"), "A name, then the damage"),
    Command("heal", "Remove damage", ("Ogre", "Ogre 2 lethal", "Adept wounded", "all"), "A name, and what to heal"),
    Command("rest", "Let time pass, and recover", ("10 minutes", "Ogre 2 hours"), "How long"),
    Command(
        "condition add",
        "Give a character a special effect",
        ("Ogre: paralysed 3 rounds", "all Goblin: prone"),
        "Character: condition, and rounds",
        "Helpless, paralysed and asleep make a character helpless. Most other conditions are only shown.",
    ),
    Command("condition remove", "Lift a condition", ("Ogre: paralysed",), "Character: condition"),
    Command("exert", "Take a strenuous action other than an attack", ("Ogre",), "Who acts"),
    Command("save", "Roll a save that is waiting for you", ("", "Adept", "Adept rolled 12")),
    Command("reroll", "Spend a hero point to reroll the save just failed", ("", "Paragon", "Paragon rolled 7")),
    Command(
        "initiative start",
        "Roll initiative and start the fight",
        ("", "Knight 20, Ogre 15, Adept"),
        more="With no names, everyone who is alive and onstage rolls. A number after a name is its finished score.",
    ),
    Command("initiative add", "Join the fight, or move in the order", ("Wolf", "Knight 12", "")),
    Command("initiative remove", "Leave the fight", ("Wolf",), "Who leaves"),
    Command("initiative end", "End the fight"),
    Command("next", "End this turn, and announce the next"),
    Command("undo", "Take back the latest change", ("", "3")),
    Command(
        "log",
        "Show what has happened",
        ("", "20", "full"),
        more="With full, the GM sees it in private, secrets and all.",
    ),
    Command(
        "odds",
        "Work out the exact odds of an attack or a roll",
        ("4d6+2 lethal vs Ogre", "+4 lethal vs toughness 4 compare", "4d6kh3", "1d20+7 vs 15"),
        "An attack, or some dice",
    ),
    Command(
        "simulate",
        "Run many battles, or whole fights",
        (
            "+4 lethal vs toughness 4 battles 100000",
            "+4 lethal hit +4 vs toughness 4 defense +4",
            "Knight, Adept vs Ogre, Goblin x6",
        ),
        "An attack, or two sides",
    ),
    Command("fairness", "Test this campaign's d20s against fair dice"),
    Command(
        "import",
        "Bring in a stat block, a spreadsheet or a campaign file",
        ("", "replace", "copy hidden"),
        "Paste a stat block",
        "Attach a file, or send the command alone to paste. In the terminal, give a path. For names already in use, "
        "add replace, copy or skip. Add hidden to hide everyone that it brings.",
    ),
    Command("export", "Download the campaign, its sheets or its log", ("", "csv", "log")),
    Command("campaign show", "Show this campaign, its rules and its GM"),
    Command("campaign system", "Choose the damage system", ("track", "save"), "The system's name"),
    Command(
        "campaign rule",
        "Set a house rule, or list them",
        ("naturals on", "saves player", "boxes 3/2/1/1", "crit default", ""),
    ),
    Command(
        "campaign gm",
        "Name the GM",
        ("me", "@someone", "remove @someone", "clear"),
        "Type me, or a user's id",
        "With no GM, anyone may do anything. With one, players may read, roll, attack and manage their own "
        "characters. Someone with Manage Channels can always set the GM.",
    ),
    Command("campaign new", "Start another campaign here", ("Second Adventure",), "Its name"),
    Command("campaign use", "Switch campaign, or share one from another channel", ("Main", "#channel"), "Its name"),
    Command("campaign rename", "Rename this campaign", ("The Long Road",), "Its new name"),
    Command("campaign delete", "Delete a campaign, after asking", ("", "Second Adventure")),
    Command("forget", "Remove your user id from everything stored", ("", "confirm")),
    Command("help", "Learn the commands", ("", "attack", "bestiary", "rules")),
)
COMMANDS = {command.name: command for command in _ALL}
TOP_LEVEL = tuple(dict.fromkeys(name.split()[0] for name in COMMANDS))

_SHORT = {"r": "roll", "char": "character", "init": "initiative", "?": "help"}
_USUAL = {"campaign": "show", "macro": "list", "initiative": "start"}


def subcommands(group: str) -> list[str]:
    return [name.split()[1] for name in COMMANDS if name.startswith(f"{group} ")]


def split_command(parser: Parser, line: str) -> tuple[str, str]:
    """A typed line's command and its text. Discord does this part itself."""
    words = parser.run(whole(line)).words
    if not words:
        raise Refusal("Type a command.", example="/help")
    first = fold(words[0].at.text).removeprefix("/")
    name, end = _SHORT.get(first, first), words[0].at.end
    if name in GROUPS:
        if not words[1:] and name in _USUAL:
            return f"{name} {_USUAL[name]}", ""
        options = subcommands(name)
        if not words[1:] or words[1].key not in options:
            at = words[1].at if words[1:] else Span(line, end, end)
            raise _unknown(
                f"After /{name} comes {listed(options, 'or')}.", at, options, COMMANDS[f"{name} {options[0]}"].example
            )
        name, end = f"{name} {words[1].key}", words[1].at.end
    elif name not in COMMANDS:
        at = Span(line, end - len(first), end)
        raise _unknown(f"There is no command {cited(at.text)}.", at, TOP_LEVEL, "/help")
    return name, line[end:].strip()


def _unknown(message: str, at: Span, known: tuple[str, ...] | list[str], example: str) -> Refusal:
    if close := near_misses(at.text, known):
        message, example = f"{message} Did you mean {close[0]}?", "/" + at.replaced(close[0]).lstrip("/／")
    return Refusal(message, at=at, example=example)
