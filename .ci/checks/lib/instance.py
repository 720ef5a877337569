"""Starts the real binary and talks to its API. Put this folder on PYTHONPATH."""

import json
import os
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
DEADLINE_SECONDS = 180
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass
class Instance:
    url: str
    token: str
    data_dir: Path

    def call(self, path: str, body: dict[str, Any] | None = None, method: str | None = None) -> Any:
        """GETs `path`, or POSTs `body` to it. An error reply raises, with its message."""
        request = urllib.request.Request(
            self.url + path,
            method=method,
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"},
        )
        try:
            with DIRECT.open(request, timeout=DEADLINE_SECONDS) as reply:
                return json.loads(reply.read() or "null")
        except urllib.error.HTTPError as error:
            raise AssertionError(f"{path}: {error.code} {error.read().decode()}") from None

    def events(self, query: str = "") -> list[dict[str, Any]]:
        """Every page of the event list, newest first."""
        found: list[dict[str, Any]] = []
        page = 1
        while items := self.call(f"/api/v1/stream/events?limit=500&page={page}&{query}")["items"]:
            found += items
            page += 1
        return found


def eventually(what: str, look: Callable[[], T | None]) -> T:
    """Waits until `look` gives something true."""
    deadline = time.monotonic() + DEADLINE_SECONDS
    while time.monotonic() < deadline:
        if found := look():
            return found
        time.sleep(0.1)
    raise AssertionError(f"never happened: {what}")


@contextmanager
def running(*command: str, **options: Any) -> Iterator["subprocess.Popen[str]"]:
    process = subprocess.Popen(command, text=True, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait(timeout=DEADLINE_SECONDS)


@contextmanager
def instance(*arguments: str, environment: dict[str, str] | None = None) -> Iterator[Instance]:
    """$AXIOM_BIN on a data folder that is removed afterwards."""
    with tempfile.TemporaryDirectory() as folder:
        with instance_in(Path(folder), *arguments, environment=environment) as axiom:
            yield axiom


@contextmanager
def instance_in(
    folder: Path, *arguments: str, environment: dict[str, str] | None = None
) -> Iterator[Instance]:
    """$AXIOM_BIN on a data folder that may have been used before."""
    command = [os.environ["AXIOM_BIN"], "--data-dir", str(folder), "--port", "0", "--no-open"]
    with running(*command, *arguments, env=environment, stdout=subprocess.DEVNULL) as process:

        def listening() -> Instance | None:
            assert process.poll() is None, "axiom ended before it listened"
            for file in folder.rglob("instance.json"):
                details = json.loads(file.read_text())
                if details["pid"] == process.pid:
                    return Instance(details["url"], details["token"], file.parent)
            return None

        yield eventually("a start", listening)


@contextmanager
def demo(environment: dict[str, str] | None = None) -> Iterator[Instance]:
    """`--demo`, once both sources have stored their history."""
    with instance("--demo", environment=environment) as axiom:

        def has_polled() -> bool:
            return {it["state"] for it in axiom.call("/api/v1/event-sources/health")} == {"healthy"}

        eventually("the first polls", has_polled)
        yield axiom
