"""Discord's documented size limits, checked on the JSON that a bot sends."""

import re

_EMBED = {"title": 256, "description": 4096}
_OPTION = ("label", "value", "description")
_COMPONENT = {"custom_id": 100, "placeholder": 100, "components": 5, "options": 25}


def length(text):
    return len((text or "").encode("utf-16-le")) // 2


def components(rows):
    for item in rows or []:
        yield item
        yield from components(item.get("components") or [item[key] for key in ("component",) if key in item])


def as_json(message):
    """One of `bot.cogs.messages.messages`, as Discord is sent it."""
    embed, view = message.get("embed"), message.get("view")
    return {
        "content": message.get("content"),
        "embeds": [embed.to_dict()] if embed else [],
        "components": view.to_components() if view else [],
    }


def text_of(data):
    return "\n".join([data.get("content") or "", *(embed.get("description", "") for embed in data.get("embeds") or [])])


def faults(data):
    """What is wrong with a message, a form or a list of suggestions."""
    embeds, items, choices = data.get("embeds") or [], list(components(data.get("components"))), data.get("choices", [])
    ids = [item["custom_id"] for item in items if "custom_id" in item]
    sizes = [
        ("content", length(data.get("content")), 2000),
        ("form title", length(data.get("title")), 45),
        ("form id", length(data.get("custom_id")), 100),
        ("embeds in all", sum(length(embed.get(key)) for embed in embeds for key in _EMBED), 6000),
        ("rows", len(data.get("components") or []), 5),
        ("repeated ids", len(ids) - len(set(ids)), 0),
        ("choices", len(choices), 25),
        *((f"embed {key}", length(embed.get(key)), most) for embed in embeds for key, most in _EMBED.items()),
        *((key, len(item.get(key) or ""), most) for item in items for key, most in _COMPONENT.items()),
        *(("label", length(item.get("label")), 80 if item["type"] == 2 else 45) for item in items),
        *((key, length(each.get(key)), 100) for item in items for each in item.get("options", ()) for key in _OPTION),
        *((f"choice {key}", length(choice[key]), 100) for choice in choices for key in ("name", "value")),
        *(("alt text", len(file.get("description") or ""), 1024) for file in data.get("attachments") or []),
    ]
    found = [f"{what}: {size} > {most}" for what, size, most in sizes if size > most]
    return found + ["empty embed" for embed in embeds if not any(embed.get(key) for key in (*_EMBED, "image"))]


def command_faults(command):
    options = command.get("options", [])
    required = [bool(option.get("required")) for option in options]
    valid = (
        re.fullmatch(r"[-a-z0-9_]{1,32}", command["name"])
        and 1 <= len(command["description"]) <= 100
        and len(options) <= 25
        and required == sorted(required, reverse=True)
        and _size(command) <= 8000
    )
    return [command["name"]] * (not valid) + [fault for option in options for fault in command_faults(option)]


def _size(node):
    return len(node["name"]) + len(node["description"]) + sum(map(_size, node.get("options", [])))
