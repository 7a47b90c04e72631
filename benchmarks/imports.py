"""Reading 500 characters against 50, in each format."""

import csv
import io
import re
import tracemalloc
import zipfile
from functools import partial
from pathlib import Path

import openpyxl

from benchmarks.measuring import medians, report, seconds
from bot.formats import campaign_file, spreadsheet
from bot.formats.imported import Archive
from bot.formats.reading import read_file
from bot.rules.state import CampaignSettings

BLOCK = Path("tests/formats/samples/d20-3.5.txt").read_text("utf-8")
HERO = Path("tests/formats/samples/mm3e.txt").read_text("utf-8")
BUILT = {each.name: each.read_text("utf-8") for each in Path("tests/formats/samples").iterdir()}


def party(text, count):
    return [text.replace("Tamsin", f"Tamsin {number}").replace("Burr", f"Burr {number}") for number in range(count)]


def portfolio(count):
    out, entry = io.BytesIO(), '<statblocks><statblock format="text" folder="text" filename="{}"/></statblocks>'
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as package:
        entries = (f'<character name="Hero {number}">{entry.format(number)}</character>' for number in range(count))
        package.writestr("index.xml", f"<document>{''.join(entries)}</document>")
        for number in range(count):
            package.writestr(f"text/{number}", BUILT["hero-lab.txt"])
    return out.getvalue()


def builders_files(count):
    """A file that holds one character grows by its spells and notes instead."""
    before, hero, after = re.split(r"(?s)(<character .*</character>)", BUILT["hero-lab.xml"])
    spells = "<spell><name>Light</name><range>Touch</range></spell>" * 40 * count
    boxes = "".join(f'"Spell{number}": "Light",' for number in range(16 * count))
    texts = {
        "Hero Lab XML": before + "".join(party(hero, count // 2)) + after,
        "Obsidian notes": "".join(party(BUILT["obsidian.md"], count)),
        "PCGen XML": BUILT["pcgen.xml"].replace("<weapons>", f"<spells>{spells}</spells><weapons>"),
        "PCGen HTML": "".join(party(BUILT["pcgen.htm"], count)),
        "Myth-Weavers": BUILT["myth-weavers.json"].replace("{", "{" + boxes),
    }
    return {"Hero Lab portfolio": portfolio(count)} | {kind: text.encode() for kind, text in texts.items()}


def files(count):
    blocks = "\n".join(BLOCK.replace("Lurker", f"Lurker {number}") for number in range(count)).encode()
    cast = read_file(blocks).characters
    rows, book, workbook = spreadsheet.write_csv(cast), openpyxl.Workbook(), io.BytesIO()
    for row in csv.reader(io.StringIO(rows.decode("utf-8-sig"))):
        book.active.append(row)
    book.save(workbook)
    return {
        "stat blocks": blocks,
        "M&M blocks": "\n".join(HERO.replace("Warden", f"Warden {number}") for number in range(count)).encode(),
        "CSV": rows,
        "xlsx": workbook.getvalue(),
        "JSON": campaign_file.write(Archive(CampaignSettings(), None, cast, ())),
        **builders_files(count),
    }


def peak_bytes(content):
    tracemalloc.start()
    read_file(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    few, many = files(50), files(500)
    for kind in few:
        pair = few[kind], many[kind]
        short, long = medians([seconds(partial(read_file, content)) for content in pair] for _ in range(9))
        report(f"{kind}: time, 500 against 50", f"{long * 1e3:.1f} ms against {short * 1e3:.1f} ms", long / short)
        small, large = map(peak_bytes, pair)
        report(
            f"{kind}: peak memory, 500 against 50", f"{large >> 10:,} KiB against {small >> 10:,} KiB", large / small
        )
