"""The working of a d20, with every modifier named."""

from bisect import bisect_right
from collections.abc import Sequence

from bot.replies.text import Line, bold, counted, mention, name_list, plus
from bot.rules.characters import Terms
from bot.rules.checks import Rolled, degrees
from bot.rules.ruleset import Ruleset
from bot.rules.stats import stat_title


def terms_text(terms: Terms) -> str:
    return "".join(f" {plus(value)} {name}".rstrip() for name, value in terms)


def rolled_line(roll: Rolled, caller: int) -> Line:
    """From the die to the total."""
    die, check = roll.die, roll.check
    if die.face is None:
        return [bold(roll.total), " (entered by ", mention(caller), ")"]
    face: Line = [f"d20 ({die.face}, entered by ", mention(caller), ")"] if die.entered else [f"d20 ({die.face})"]
    lift = die.boost + (check.lift if die.face <= check.lift else 0)
    is_bare = check.terms and not check.terms[0][1]  # a stat of 0 is not worth naming
    terms = (check.terms[1:] or (("", 0),)) if is_bare else check.terms
    return [*face, f"{terms_text((('for a low die', lift),) * bool(lift) + terms)} = ", bold(roll.total)]


def margin_words(roll: Rolled, verb: str = "saves") -> str:
    """How a roll stands to its DC."""
    margin, face = roll.total - (roll.check.dc or 0), roll.die.face
    words = f"fails by {-margin}" if margin < 0 else f"{verb} by {margin}" if margin else f"{verb} exactly"
    if roll.grade != bisect_right(roll.check.cuts, roll.total):
        natural = (
            "is one degree better" if roll.check.naturals == "improve" else f"always {verb if face == 20 else 'fails'}"
        )
        if face == 1 and roll.check.naturals == "extremes" and roll.check.cuts[1:]:
            natural = f"fails by {(roll.check.dc or 0) - roll.check.cuts[0] + 1}"
        return f"{words}, but a natural {face} {natural}"
    return words


def degree_words(ruleset: Ruleset, margin: int) -> str:
    """What this system calls the margin of an ordinary check."""
    count = degrees(margin)
    return (
        f"{counted(abs(count), 'degree')} of {'success' if count > 0 else 'failure'}" if ruleset.checks.degrees else ""
    )


def threshold_words(roll: Rolled) -> str:
    cuts = roll.check.cuts
    if not roll.grade:
        return f"{cuts[0] - roll.total} short of {cuts[0]}"
    margin = roll.total - (threshold := cuts[roll.grade - 1])
    return f"beats {threshold} by {margin}" if margin else f"reaches {threshold}"


def missing_remark(stat: str, names: Sequence[str], typed: int = 0) -> str:
    has, sheet = ("have", "their sheets") if names[1:] else ("has", "its sheet")
    result = f"the {typed:+} in the line is the whole bonus" if typed else "it counts as +0"
    return f"{name_list(names)} {has} no {stat_title(stat)} on {sheet}, so {result}."
