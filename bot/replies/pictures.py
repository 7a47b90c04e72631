"""Cards and charts as PNGs. Each has its own dark ground, so it reads the same in light and dark themes."""

import re
import unicodedata
from functools import cache
from io import BytesIO
from math import ceil

import fontpkg  # type: ignore[import-untyped]
from PIL import Image, ImageDraw, ImageFont

from bot.replies.gauges import Gauge
from bot.replies.reply import Card, Chart
from bot.replies.text import percent

# Discord shows a picture about 300 points wide on a phone, so text under 26 pixels would be too small.
WIDTH, MARGIN = 720, 32
GROUND, INK, FAINT, GRID = "#23262d", "#f4f5f7", "#b4bac6", "#454b57"
FILLED = "#ff6b5e"
# The first four are told apart with the common colour blindnesses, and each has its own marker too.
SERIES = ("#56b4e9", "#ffb020", "#e879c9", "#3ecf9a", INK, FILLED)
_ROW, _BOX = 62, 40
# What the font has of Latin, Greek and Cyrillic, with their accents and punctuation.
_DRAWABLE = re.compile("[ -~\u00a0-\u03e1\u03f0-\u052f\u1e00-\u1ffe\u2010-\u205f]*")


def draw(subject: Card | Chart) -> bytes:
    image = _card(subject) if isinstance(subject, Card) else _chart(subject)
    encoded = BytesIO()
    image.save(encoded, "PNG", compress_level=3)
    return encoded.getvalue()


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(fontpkg.path("Noto Sans"), size)


def _drawable(text: str) -> bool:
    """Other scripts are left to the text of the reply, which has them all."""
    return bool(_DRAWABLE.fullmatch(text))


def _canvas(height: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGB", (WIDTH, height), GROUND)
    return image, ImageDraw.Draw(image)


def _fitted(text: str, size: int, width: int) -> str:
    if _font(size).getlength(text) <= width:
        return text
    while _font(size).getlength(text + "...") > width:
        text = text[:-1]
    return text + "..."


def _card(card: Card) -> Image.Image:
    heads = [(unicodedata.normalize("NFC", card.name), 46, INK)] if _drawable(card.name) else []
    heads.append((card.figures.replace(" · ", "    "), 32, FAINT))
    names = [name for name in card.conditions if _drawable(name)]
    unshown = len(card.conditions) - len(names)
    footer = ", ".join(names + [f"{unshown} more in the text" if names else "Conditions: see the text"] * bool(unshown))
    height = sum(size + 16 for _, size, _ in heads) + _ROW * (len(card.gauges) + bool(footer)) + 2 * MARGIN
    image, pen = _canvas(height)
    top = MARGIN
    for text, size, colour in heads:
        pen.text((MARGIN, top), _fitted(text, size, WIDTH - 2 * MARGIN), colour, _font(size))
        top += size + 16
    top += 8
    left = 270 if any(each.boxes for each in card.gauges) else 330  # tallies alone leave room for longer labels
    for gauge in card.gauges:
        _gauge(pen, gauge, left, top + _ROW // 2)
        top += _ROW
    if footer:
        text = _fitted(footer[0].upper() + footer[1:], 34, WIDTH - 2 * MARGIN)
        pen.text((MARGIN, top + _ROW // 2), text, SERIES[1], _font(34), "lm")
    return image


def _gauge(pen: ImageDraw.ImageDraw, gauge: Gauge, left: int, middle: int) -> None:
    colour = INK if gauge.filled else FAINT
    label = gauge.label if _drawable(gauge.label) else "(see the text)"
    pen.text((MARGIN, middle), _fitted(label, 34, left - MARGIN - 6), colour, _font(34), "lm")
    pen.text((WIDTH - MARGIN, middle), gauge.figure, INK, _font(34), "rm")
    if gauge.boxes is None:
        pen.text((left, middle), str(gauge.filled), FILLED if gauge.filled else FAINT, _font(46), "lm")
        return
    step = min(_BOX + 12, 320 // gauge.boxes)
    half = (step - min(12, step // 4)) // 2
    for index in range(gauge.boxes):
        box = (left + index * step, middle - half, left + index * step + 2 * half, middle + half)
        filled = index < gauge.filled
        pen.rounded_rectangle(box, 6, FILLED if filled else None, FILLED if filled else FAINT, 3)


def _chart(chart: Chart) -> Image.Image:
    several = len(chart.series) > 1
    image, pen = _canvas(490 + 38 * len(chart.series) * several)
    left, top, right, bottom = 116, 96, WIDTH - MARGIN, 420
    pen.text((MARGIN, 24), _fitted(chart.title, 28, WIDTH - 2 * MARGIN), INK, _font(28))
    highest = max(max(series.values) for series in chart.series)
    step = next(step for step in (0.005, 0.01, 0.02, 0.05, 0.1, 0.25) if highest <= step * 4 + 1e-9)
    ticks = max(1, ceil(highest / step - 1e-9))
    slot = (right - left) / len(chart.labels)

    def point(index: float, value: float) -> tuple[float, float]:
        return left + (index + 0.5) * slot, bottom - (bottom - top) * value / (ticks * step)

    for tick in range(ticks + 1):
        _, height = point(0, tick * step)
        pen.line((left, height, right, height), GRID, 2)
        pen.text((left - 12, height), percent(tick * step), FAINT, _font(26), "rm")
    labels = [label.split()[0] for label in chart.labels]  # a bin is marked by where it starts
    every = ceil((max(_font(26).getlength(label) for label in labels) + 18) / slot)
    for index in range(0, len(labels), every):
        half = _font(26).getlength(labels[index]) / 2
        pen.text((min(point(index, 0)[0], WIDTH - 8 - half), bottom + 12), labels[index], FAINT, _font(26), "mt")

    if several:
        for place, series in enumerate(chart.series):
            colour, legend = SERIES[place % len(SERIES)], (left + 10, bottom + 76 + 38 * place)
            points = [point(index, value) for index, value in enumerate(series.values)]
            pen.line(points, colour, 5, "curve")
            for spot in (*points, legend):
                pen.regular_polygon((spot, 9), (24, 4, 3, 5)[place % 4], 45 * (place // 4), fill=colour)
            pen.text((legend[0] + 24, legend[1]), series.name, colour, _font(28), "lm")
    else:
        for index, value in enumerate(chart.series[0].values):
            succeeds = chart.highlight_from is not None and index >= chart.highlight_from
            (centre, height), half = point(index, value), min(slot * 0.4, 40)
            if value:
                pen.rectangle((centre - half, height, centre + half, bottom), SERIES[succeeds])
    if chart.reference is not None:
        _, height = point(0, chart.reference)
        pen.line((left, height, right, height), SERIES[1], 3)
    return image
