"""Prometheus metrics. Labels are command names and statuses, and never a user's text or id."""

from collections.abc import Callable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_BUCKETS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 1.5, 3, 10, 30)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self._commands = Counter(
            "toughness_commands", "Commands and clicks", ["command", "status"], registry=self.registry
        )
        self._seconds = Histogram(
            "toughness_command_seconds", "From receipt to a delivered reply", buckets=_BUCKETS, registry=self.registry
        )

    def observe(self, command: str, status: str, seconds: float) -> None:
        self._commands.labels(command, status).inc()
        self._seconds.observe(seconds)

    def watch(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        Gauge(f"toughness_{name}", meaning, registry=self.registry).set_function(read)
