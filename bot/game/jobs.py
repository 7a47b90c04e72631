"""Jobs whose libraries are large. Each imports late, so that only a worker process pays for them."""

from importlib import import_module

from bot.odds.results import RollOdds
from bot.replies.reply import Card, Chart
from grammar.dice_nodes import Expression


def roll_odds(expression: Expression, target: int | None) -> RollOdds:
    from bot.odds import rolls

    return rolls.roll_odds(expression, target)


def draw_picture(subject: Card | Chart) -> bytes:
    from bot.replies import pictures

    return pictures.draw(subject)


def load_libraries() -> None:
    """Fails where a library is missing or broken, as the first job to need it would."""
    for module in ("bot.odds.rolls", "bot.replies.pictures", "bot.formats.workbook"):
        import_module(module)
