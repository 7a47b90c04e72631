"""Runs a program with discord.py pointed at the stand-in: launch.py PORT PROGRAM [ARGUMENTS]."""

import runpy
import sys

import discord
import yarl


def run(port, *program):
    sys.argv = list(program)
    discord.http.Route.BASE = f"http://127.0.0.1:{int(port)}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{int(port)}/gateway")
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    run(*sys.argv[1:])
