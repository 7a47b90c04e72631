"""Jobs whose libraries are large. Each imports late, so that only a worker process pays for them."""

from importlib import import_module

from bot.formats.imported import Archive, Imported
from bot.odds.results import RollOdds
from bot.replies.reply import Card, Chart
from bot.rules.ruleset import Ruleset
from grammar.dice_nodes import Expression


def roll_odds(expression: Expression, target: int | None) -> RollOdds:
    from bot.odds import rolls

    return rolls.roll_odds(expression, target)


def draw_picture(subject: Card | Chart) -> bytes:
    from bot.replies import pictures

    return pictures.draw(subject)


def read_file(content: bytes, filename: str) -> Imported:
    from bot.formats import reading

    return reading.read_file(content, filename)


def write_campaign(archive: Archive) -> bytes:
    from bot.formats import campaign_file

    return campaign_file.write(archive)


def write_rules(ruleset: Ruleset) -> bytes:
    from bot.formats import rule_file

    return rule_file.write(ruleset)


def load_libraries() -> None:
    """Fails where a library is missing or broken, as the first job to need it would."""
    for module in ("bot.odds.rolls", "bot.replies.pictures", "bot.formats.reading", "bot.formats.workbook"):
        import_module(module)
