"""What passes through the pipes between the bot and its own children. None of it is ever stored."""

import pickle
import struct

HEADER = struct.Struct("!I")
DONE, REFUSED, FAILED, PROGRESS = "done", "refused", "failed", "progress"


def frame(message: object) -> bytes:
    body = pickle.dumps(message)
    return HEADER.pack(len(body)) + body
