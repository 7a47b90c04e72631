"""A loopback stand-in for Discord's gateway and REST interface, for a bot in another process.

It enforces the size limits, the three seconds, one acknowledgement, and privacy being fixed when a
message is made. It does not model rate limits, permission overwrites, or the replay of events on a resume.
"""

import asyncio
import itertools
import json
import time
import zlib
from dataclasses import dataclass, field

from aiohttp import web

from tests.support import limits

APPLICATION, USER, CHANNEL, GUILD = 500, 700_000_001, 10, 1 << 22
PRIVATE, THINKING = 1 << 6, 1 << 7
MESSAGE, DEFERRED, UPDATE = 4, 5, 7
VIEW_CHANNEL, SEND_MESSAGES, EMBED_LINKS, PIN_MESSAGES = 1 << 10, 1 << 11, 1 << 14, 1 << 51
_EDITABLE = ("content", "embeds", "components")
_PLACEHOLDERS = ("", "Done.", "That did not work.")  # what a deferral reads until the reply arrives
_UPLOAD, _CHECKBOX = 19, 23
READ_HISTORY, SEND_IN_THREADS = 1 << 16, 1 << 38


def _user(key):
    return {"id": str(key), "username": f"user{key}", "discriminator": "0", "avatar": None}


def _thread(parent):
    metadata = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": "2026-01-01T00:00:00+00:00"}
    counts = {"message_count": 1, "member_count": 1}
    return {"type": 11, "parent_id": str(parent), "owner_id": str(USER), "thread_metadata": metadata, **counts}


def _json(body, status=200, **headers):
    # discord.py only parses a body whose type has no charset.
    return web.Response(body=json.dumps(body).encode(), status=status, content_type="application/json", headers=headers)


def _taps(message, label):
    for item in limits.components(message["components"]):
        if item.get("label") == label:
            yield {"custom_id": item["custom_id"], "component_type": 2}
        for option in item.get("options", ()):
            if option["label"] == label:
                yield {"custom_id": item["custom_id"], "component_type": 3, "values": [option["value"]]}


def _edit(message, data):
    message |= {key: data[key] or type(message.get(key, ""))() for key in _EDITABLE if key in data}
    return message


@dataclass
class Exchange:
    """One interaction, and all that the bot has done about it."""

    event: dict
    sent: float = field(default_factory=time.perf_counter)
    kind: int = 0
    latency: float = 0.0
    data: dict = field(default_factory=dict)
    messages: list = field(default_factory=list)
    files: dict = field(default_factory=dict)
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def shown(self):
        replies = (each for each in self.messages if each.get("embeds") or each["content"] not in _PLACEHOLDERS)
        return [each for each in replies if not each.get("deleted")]

    @property
    def text(self):
        return "\n".join(map(limits.text_of, self.shown))

    @property
    def private(self):
        return bool(self.shown[0]["flags"] & PRIVATE)

    async def until(self, condition, seconds=30):
        async with asyncio.timeout(seconds):
            while not condition():
                self.changed.clear()
                await self.changed.wait()
        return self

    async def answered(self):
        return await self.until(lambda: self.kind and (self.kind != DEFERRED or self.shown))


class StandIn:
    def __init__(self, guilds=1, shards=1):
        self.guilds, self.shards = [GUILD * (place + 1) for place in range(guilds)], shards
        self.commands, self.syncs, self.identifies = [], 0, 0
        self.rejected = []
        self.failures = []  # (status, code) for the coming acknowledgements
        self.token_valid, self.identifies_left, self.close_code = True, 1000, None
        self.exchanges, self.sessions = {}, {}
        self.permissions = VIEW_CHANNEL | SEND_MESSAGES | EMBED_LINKS | READ_HISTORY | PIN_MESSAGES  # the bot's own
        self.messages, self.posted, self.pins = {}, [], set()  # all by id; those sent with the bot's token; ids
        self.channel_requests = []
        self._uploads = {}
        self.channel_failure = None  # (status, code) for every request about a channel's messages
        self.clock = time.time  # Discord's, which each id holds
        self._ids = ((int(self.clock() * 1000) - 1_420_070_400_000 << 22) + each for each in itertools.count())
        self._sockets = set()

    async def __aenter__(self):
        app = web.Application(client_max_size=25 << 20)
        app.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.post("/api/interactions/{id}/{token}/callback", self._acknowledge),
                web.post("/api/webhooks/{app}/{token}", self._follow_up),
                web.route("*", "/api/webhooks/{app}/{token}/messages/@original", self._original),
                web.post("/api/channels/{channel}/messages", self._in_channel),
                web.patch("/api/channels/{channel}/messages/{message}", self._in_channel),
                web.route("*", "/api/channels/{channel}/messages/pins/{message}", self._in_channel),
                web.put("/api/applications/{app}/commands", self._sync),
                web.get("/api/{path:.*}", self._look_up),
                web.get("/uploads/{id}", self._download),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *error):
        for socket in list(self._sockets):
            await socket.close()
        await self._runner.cleanup()

    async def wait_for_shards(self, count):
        async with asyncio.timeout(40):
            while len(self.sessions) != count:
                await asyncio.sleep(0.005)

    async def reconnect(self, *, resume):
        sessions, self.sessions = self.sessions, {}
        for send in sessions.values():
            await send(7 if resume else 9, False)
        await self.wait_for_shards(len(sessions))

    async def dispatch(self, name, data, guild=GUILD):
        await self.sessions[(guild >> 22) % self.shards](0, data, name)

    async def deliver(self, exchange):
        await self.dispatch("INTERACTION_CREATE", exchange.event, int(exchange.event["guild_id"]))

    async def start(self, command, text=None, *, user=USER, channel=CHANNEL, guild=GUILD, parent=None):
        """Send a slash command, and do not wait for its answer. With a `parent`, the channel is a thread of it."""
        options = [] if text is None else [{"name": "text", "type": 3, "value": text}]
        name, *subcommand = command.split()
        options = [{"name": subcommand[0], "type": 1, "options": options}] if subcommand else options
        data = {"id": "1", "name": name, "type": 1, "options": options}
        return await self._interact(2, data, user, channel, guild, parent)

    async def slash(self, command, text=None, **where):
        return await (await self.start(command, text, **where)).answered()

    async def typed(self, line, **where):
        """As a client does: loose text fills a required option or a lone one, and is otherwise dropped."""
        words, options, name = line.removeprefix("/").split(" "), self.commands, []
        while any(each["type"] == 1 for each in options):  # commands, and then subcommands
            name.append(words.pop(0))
            options = next(each for each in options if each["name"] == name[-1]).get("options", [])
        is_kept = words and options and (len(options) == 1 or options[0].get("required"))
        return await self.slash(" ".join(name), " ".join(words) if is_kept else None, **where)

    async def start_click(self, clicked, label, *, user=USER, guild=GUILD):
        """Tap a button, or a menu's option, on a message or on an exchange's first."""
        if isinstance(clicked, Exchange):
            clicked, guild = clicked.shown[0], clicked.event["guild_id"]
        data = next(_taps(clicked, label))
        return await self._interact(3, data, user, clicked["channel_id"], guild, message=clicked)

    async def click(self, clicked, label, **who):
        return await (await self.start_click(clicked, label, **who)).answered()

    async def submit(self, form, text=None, **answers):
        """A picker's answer is a list of ids, and an upload's is (name, bytes). Other fields stay as they opened."""
        answers, rows, files = answers | ({} if text is None else {"text": text}), [], {}
        for label in form.data["components"]:
            key, kind = label["component"]["custom_id"], label["component"]["type"]
            untouched = {4: "", _CHECKBOX: label["component"].get("default", False)}.get(kind, [])
            answer = answers.pop(key, untouched)
            if kind == _UPLOAD and answer:
                attachment = self._attach(*answer)
                files[attachment["id"]], answer = attachment, [attachment["id"]]
            given = {"values": list(map(str, answer))} if isinstance(answer, list) else {"value": answer}
            rows.append({"type": 18, "component": {"type": kind, "custom_id": key, **given}})
        assert not answers, f"the form has no {answers}"
        data = {"custom_id": form.data["custom_id"], "components": rows, "resolved": {"attachments": files}}
        where = (form.event["member"]["user"]["id"], form.event["channel_id"], form.event["guild_id"])
        return await (await self._interact(5, data, *where)).answered()

    def _attach(self, name, content):
        key = str(next(self._ids))
        self._uploads[key], url = content, f"http://127.0.0.1:{self.port}/uploads/{key}"
        return {"id": key, "filename": name, "size": len(content), "url": url, "proxy_url": url}

    async def _download(self, request):
        return web.Response(body=self._uploads[request.match_info["id"]])

    async def _interact(self, kind, data, user, channel, guild, parent=None, **extra):
        key = str(next(self._ids))
        event = {
            "id": key,
            "token": key,
            "application_id": str(APPLICATION),
            "type": kind,
            "version": 1,
            "data": data,
            "guild_id": str(guild),
            "channel_id": str(channel),
            "app_permissions": str(self.permissions),
            "attachment_size_limit": 10 << 20,
            **extra,
            "channel": {"id": str(channel), "name": "table"}
            | (_thread(parent) if parent else {"type": 0, "position": 0}),
            "member": {"user": _user(user), "roles": [], "flags": 0, "permissions": "0"},
        }
        exchange = self.exchanges[key] = Exchange(event)
        await self.deliver(exchange)
        return exchange

    async def _gateway(self, request):
        socket, sequence, shard = web.WebSocketResponse(compress=False), itertools.count(1), None
        packer = zlib.compressobj(1)

        async def send(op, data, name=None):
            text = json.dumps({"op": op, "d": data, "t": name, "s": next(sequence) if name else None})
            if request.query.get("compress") == "zlib-stream":
                await socket.send_bytes(packer.compress(text.encode()) + packer.flush(zlib.Z_SYNC_FLUSH))
            else:
                await socket.send_str(text)

        await socket.prepare(request)
        self._sockets.add(socket)
        try:
            await send(10, {"heartbeat_interval": 41_250})
            async for frame in socket:
                op, data = frame.json()["op"], frame.json()["d"]
                if op == 1:
                    await send(11, None)
                elif op in (2, 6):
                    self.identifies += op == 2
                    if self.close_code:
                        await socket.close(code=self.close_code)
                        break
                    shard = data["shard"][0] if op == 2 else int(data["session_id"])
                    await (self._ready(send, shard) if op == 2 else send(0, {}, "RESUMED"))
                    self.sessions[shard] = send
        finally:
            self._sockets.discard(socket)
            if self.sessions.get(shard) is send:
                del self.sessions[shard]
        return socket

    async def _ready(self, send, shard):
        mine = [{"id": str(guild)} for guild in self.guilds if (guild >> 22) % self.shards == shard]
        ready = {"user": _user(APPLICATION), "session_id": str(shard), "shard": [shard, self.shards]}
        ready["resume_gateway_url"] = f"ws://127.0.0.1:{self.port}/gateway"
        await send(0, ready | {"guilds": [guild | {"unavailable": True} for guild in mine]}, "READY")
        for guild in mine:
            await send(0, guild | {"name": "Server", "unavailable": False, "member_count": 2}, "GUILD_CREATE")

    async def _look_up(self, request):
        if not self.token_valid:
            return _json({"code": 0, "message": "401: Unauthorized"}, 401)
        budget = {"total": 1000, "remaining": self.identifies_left, "reset_after": 3_600_000, "max_concurrency": 1}
        application = {"id": str(APPLICATION), "name": "bot", "description": "", "icon": None, "verify_key": ""}
        application |= {"owner": _user(USER), "bot_public": True, "bot_require_code_grant": False}
        gateway = {"url": f"ws://127.0.0.1:{self.port}/gateway", "shards": self.shards, "session_start_limit": budget}
        known = {"users/@me": _user(APPLICATION), "oauth2/applications/@me": application, "gateway/bot": gateway}
        return _json((known | {f"applications/{APPLICATION}/commands": self.commands})[request.match_info["path"]])

    async def _sync(self, request):
        commands = await request.json()
        if faults := [fault for each in commands if each["type"] == 1 for fault in limits.command_faults(each)]:
            return self._reject(50035, f"bad commands: {faults}")
        added = {"description": "", "application_id": APPLICATION, "version": "1"}
        self.commands, self.syncs = [added | each | {"id": next(self._ids)} for each in commands], self.syncs + 1
        return _json(self.commands)

    def _reject(self, code, why):
        self.rejected.append(f"{code} {why}")
        return _json({"code": code, "message": why}, 404 if code < 20_000 else 400)

    async def _read(self, request):
        exchange = self.exchanges[request.match_info["token"]]
        if request.content_type != "multipart/form-data":
            return exchange, await request.json() if request.can_read_body else {}
        form = await request.post()
        exchange.files |= {part.filename: part.file.read() for part in form.values() if isinstance(part, web.FileField)}
        return exchange, json.loads(form["payload_json"])

    def _new_message(self, channel, data):
        message = {"id": str(next(self._ids)), "channel_id": channel, "type": 20, "author": _user(APPLICATION)}
        message |= {"content": "", "embeds": [], "components": [], "flags": data.get("flags", 0)}
        self.messages[message["id"]] = message
        return message

    def _write(self, exchange, message, data):
        if message is None:
            exchange.messages.append(message := self._new_message(exchange.event["channel_id"], data))
        else:
            message["flags"] &= ~THINKING
        message |= {key: data[key] for key in ("allowed_mentions",) if data.get(key)}
        exchange.changed.set()
        return _edit(message, data)

    async def _in_channel(self, request):
        self.channel_requests.append(request.method)
        key, data = request.match_info.get("message"), await request.json() if request.can_read_body else {}
        needs = VIEW_CHANNEL | (PIN_MESSAGES | READ_HISTORY if "/pins/" in request.path else SEND_MESSAGES)
        if self.permissions & needs != needs:
            return self._reject(50013, "missing permissions")
        if self.channel_failure:
            return _json({"code": self.channel_failure[1], "message": "injected"}, self.channel_failure[0])
        if key and key not in self.messages:
            return _json({"code": 10008, "message": "Unknown Message"}, 404)
        if faults := limits.faults(data):
            return self._reject(50035, str(faults))
        if "/pins/" in request.path:
            (self.pins.add if request.method == "PUT" else self.pins.discard)(key)
            return web.Response(status=204)
        if not key:
            self.posted.append(self._new_message(request.match_info["channel"], data))
        return _json(_edit(self.messages[key] if key else self.posted[-1], data))

    async def _acknowledge(self, request):
        exchange, body = await self._read(request)
        kind, data, elapsed = body["type"], body.get("data") or {}, time.perf_counter() - exchange.sent
        if self.failures:
            status, code = self.failures.pop(0)
            exchange.changed.set()
            return _json({"code": code, "message": "injected", "retry_after": 0.1}, status, Via="1.1 proxy")
        if exchange.kind:
            return self._reject(40060, "already acknowledged")
        if elapsed > 3:
            return self._reject(10062, "acknowledged too late")
        if faults := limits.faults(data):
            return self._reject(50035, str(faults))
        exchange.kind, exchange.data, exchange.latency = kind, data, elapsed
        resource = {"type": kind}
        if kind == UPDATE:
            exchange.messages.append(exchange.event["message"])
        if kind in (MESSAGE, UPDATE):
            resource["message"] = self._write(exchange, exchange.messages[0] if kind == UPDATE else None, data)
        elif kind == DEFERRED:
            self._write(exchange, None, {"flags": data.get("flags", 0) | THINKING})
        exchange.changed.set()
        if "with_response" not in request.query:
            return web.Response(status=204)
        return _json(
            {"interaction": {"id": exchange.event["id"], "type": exchange.event["type"]}, "resource": resource}
        )

    async def _follow_up(self, request):
        exchange, data = await self._read(request)
        if not exchange.kind or len(exchange.messages) > 5 or limits.faults(data):
            return self._reject(50035, f"bad follow-up {limits.faults(data)}")
        first = exchange.messages[0]
        return _json(self._write(exchange, first if first["flags"] & THINKING else None, data))

    async def _original(self, request):
        exchange, data = await self._read(request)
        if request.method == "DELETE":
            self._write(exchange, exchange.messages[0], {})["deleted"] = True
            return web.Response(status=204)
        if faults := limits.faults(data):
            return self._reject(50035, str(faults))
        return _json(self._write(exchange, exchange.messages[0], data))
