"""What a ruleset's spells do, for help."""

from bot.replies.reply import Reply
from bot.replies.text import Line, bold, code
from bot.rules.effects import HALF
from bot.rules.ruleset import Ruleset
from bot.rules.spells import Spell
from bot.rules.stats import stat_title
from bot.rules.traits import Growth
from grammar.lexicon.weapons import ENERGIES
from grammar.prose import listed


def spells_page(ruleset: Ruleset) -> Reply:
    by_level: dict[int, list[str]] = {}
    for name, spell in sorted(ruleset.spells.items(), key=lambda each: (each[1].level, each[0])):
        by_level.setdefault(spell.level, []).append(name)
    lines: list[Line] = [[bold(f"Level {level}."), f" {', '.join(names)}"] for level, names in by_level.items()]
    if lines:
        lines.append([code("/help cast"), " says how to cast one, and /help with its name what it does."])
    lines.append([f"Play {'any other' if lines else 'a power'} by hand, with /attack or /condition add."])
    return Reply(f"Spells in {ruleset.title}", lines)


def spell_words(ruleset: Ruleset, spell: Spell) -> str:
    shape = [each for each in ("ranged", "close") if "touch" in spell.tags and each in spell.tags]
    sentences = [
        f"Level {spell.level}",
        f"A {' '.join([*shape, 'touch'])}" * ("touch" in spell.tags and not spell.energy),
        _dice_words(spell) if spell.dice else "",
        _counted("Missiles", 1, spell.missiles),
        _counted("Rays", 1, spell.rays),
        _counted("Repeats as the target's turns start", 0, spell.repeats),
        f"It gives {spell.gives}" * bool(spell.gives) + f", and to foes {spell.foes_get}" * bool(spell.foes_get),
        _save_words(spell) if spell.save else "",
        f"It does nothing above level {spell.most_level}" * bool(spell.most_level),
        "Spell resistance does not stop it" * spell.ignores_sr,
    ]
    return " ".join(f"{each}." for each in sentences if each)


def _dice_words(spell: Spell) -> str:
    times = f" × ({_grown(1, spell.times)})" if spell.times else ""
    dice = spell.dice + times + (f" + ({_grown(0, spell.plus)})" if spell.plus else "")
    if spell.lowers:
        return f"It lowers {'an ability, if the line names one,' if spell.lowers == 'any' else spell.lowers} by {dice}"
    if spell.energy:
        return f"{dice} {spell.energy} energy, which cures those whom that mends, and by a touch harms the rest"
    return f"{dice} {listed(each for each in spell.tags if each in ENERGIES.values()) or 'damage'}"


def _counted(what: str, base: int, growth: Growth | None) -> str:
    return f"{what}: {_grown(base, growth)}" if growth else ""


def _grown(base: int, growth: Growth) -> str:
    step = f"{growth.by} for each {'level' if growth.every == 1 else f'{growth.every} levels'}"
    if (growth.every, growth.by, growth.after) != (1, 1, base):
        step = f"{base}, and " * bool(base) + step + f" after level {growth.after}" * bool(growth.after)
    return step + f", up to {growth.most}" * (growth.most is not None)


def _save_words(spell: Spell) -> str:
    success, save = spell.success, stat_title(spell.save)
    if success and success.damage_percent:
        return f"{save} for {'half' if success.damage_percent == HALF else f'{success.damage_percent}%'}"
    if success and success.gives:
        return f"On a {save} save, it gives {success.gives}"
    return f"{save} negates{' that' * (not success)}" + ", and again as each of its turns ends" * spell.repeated
