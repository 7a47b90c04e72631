"""The stand-in, with servers as large as real ones."""

from tests.support.standin import StandIn

_ROLE = {"permissions": "0", "color": 0, "hoist": False, "managed": False, "mentionable": False}


def furniture(guild, channels=40, roles=25, emoji=40):
    def numbered(start, count, fields):
        return [fields | {"id": str(guild + start + at), "name": f"name-{at}", "position": at} for at in range(count)]

    overwrite = {"id": str(guild), "type": 0, "allow": "1024", "deny": "2048"}
    return {
        "channels": numbered(1_000, channels, {"type": 0, "topic": "A table", "permission_overwrites": [overwrite]}),
        "roles": numbered(2_000, roles, _ROLE),
        "emojis": numbered(3_000, emoji, {"roles": [], "require_colons": True, "available": True}),
    }


class Furnished(StandIn):
    async def _ready(self, send, shard):
        async def furnishing(op, data, name):
            await send(op, data | furniture(int(data["id"])) if name == "GUILD_CREATE" else data, name)

        await super()._ready(furnishing, shard)
