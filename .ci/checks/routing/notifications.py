"""Shows notifications on dunst, over a session bus and a display that this check starts."""

import json
import os
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from instance import Instance, demo, eventually, running
from subscriptions import LONG_AGO, completed, subscribe

HOSTILE = "$(touch x) <!channel> <b>"
BUS_CONFIG = """<busconfig><type>session</type><listen>unix:path={socket}</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
</policy></busconfig>"""
DUNST_CONFIG = """[global]
markup = full
format = "%s|%b"
history_length = 0
[urgency_normal]
timeout = 0
"""


class Desktop:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        def first_line(*command: str) -> str:
            output = stack.enter_context(running(*command, stdout=subprocess.PIPE)).stdout
            assert output is not None
            return output.readline().strip()

        self.opened = folder / "opened"
        opener = folder / "xdg-open"
        opener.write_text(f'#!/bin/sh\nprintf %s "$1" > "{self.opened}"\n')
        opener.chmod(0o755)
        (folder / "bus.conf").write_text(BUS_CONFIG.format(socket=folder / "bus"))
        (folder / "dunstrc").write_text(DUNST_CONFIG)
        bus = ["dbus-daemon", f"--config-file={folder / 'bus.conf'}", "--print-address"]
        self.environment = {
            "PATH": f"{folder}:{os.environ['PATH']}",
            "HOME": str(folder),
            "DISPLAY": ":" + first_line("Xvfb", "-displayfd", "1", "-nolisten", "tcp"),
            "DBUS_SESSION_BUS_ADDRESS": first_line(*bus),
        }
        self.folder, self.stack = folder, stack
        self.taken: set[int] = set()

    def start_dunst(self) -> None:
        command = ["dunst", "-config", str(self.folder / "dunstrc")]
        self.stack.enter_context(running(*command, env=self.environment, stderr=subprocess.DEVNULL))
        eventually("dunst", lambda: self.control("count", "displayed").strip() == "0")

    def control(self, *arguments: str) -> str:
        command = ["dunstctl", *arguments]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def take_all(self) -> list[dict[str, Any]]:
        """Closes what is shown, and gives what dunst made of it."""
        self.control("close-all")
        history = json.loads(self.control("history"))["data"][0]
        shown = [{name: value["data"] for name, value in it.items()} for it in history]
        new = [it for it in shown if it["id"] not in self.taken]
        self.taken.update(it["id"] for it in new)
        return new


def hostile_event(axiom: Instance) -> dict[str, Any]:
    events = axiom.call("/api/v1/stream/events?q=touch&filterType=issue.created")["items"]
    return next(it for it in events if HOSTILE in it["payload"]["issue"]["title"])


def check_one(axiom: Instance, desktop: Desktop) -> None:
    event = hostile_event(axiom)
    subscription = subscribe(axiom, "One", {"type": "notify"}, enabled=False)

    def show() -> Any:
        return axiom.call(f"/api/v1/subscriptions/{subscription}/test", {"eventId": event["id"]})

    [refused] = show()["outcomes"]
    assert "no desktop" in refused["errorMessage"], refused

    desktop.start_dunst()
    assert show()["ok"]
    [shown] = eventually("the notification", desktop.take_all)
    assert (shown["appname"], shown["summary"]) == ("Axiom", "One"), shown
    assert shown["body"].startswith(event["actor"]["displayName"] + " created "), shown
    assert "$(touch x) &lt;!channel&gt; &lt;b&gt;" in shown["message"], shown
    assert not desktop.opened.exists(), "closing it opened the page"

    assert show()["ok"]

    def click() -> str:
        desktop.control("action", "0")
        return desktop.opened.read_text() if desktop.opened.exists() else ""

    assert eventually("the click", click) == event["ref"]
    desktop.take_all()


def check_burst(axiom: Instance, desktop: Desktop) -> int:
    newest = axiom.call("/api/v1/stream/events?limit=30")["items"]
    ids = json.dumps([it["id"] for it in newest])
    subscription = subscribe(
        axiom,
        "Many",
        {"type": "notify"},
        processEventsFrom=LONG_AGO,
        filterExpression=f"{ids}.contains(event.id)",
    )
    eventually("the burst", lambda: completed(axiom, subscription) == 30)
    shown = eventually("the summary", desktop.take_all)
    assert [it["summary"] for it in shown] == ["Many: 30 events"], shown
    assert shown[0]["body"].endswith("and 29 more"), shown
    return len(newest)


def main() -> None:
    with ExitStack() as stack:
        desktop = Desktop(Path(stack.enter_context(tempfile.TemporaryDirectory())), stack)
        axiom = stack.enter_context(demo(desktop.environment))
        check_one(axiom, desktop)
        count = check_burst(axiom, desktop)
    print(f"dunst showed a title as text, opened its page, and got one summary of {count} events")


main()
