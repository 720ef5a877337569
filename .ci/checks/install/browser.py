"""Chromium with a profile of its own, and a look at the pages that it shows."""

import json
import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

from instance import DIRECT


def command(profile: Path, is_root: bool = os.geteuid() == 0) -> list[str]:
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not installed"
    quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
    return [
        chromium,
        f"--user-data-dir={profile}",
        "--remote-debugging-port=0",
        "--no-first-run",
        *(f"--disable-{feature}" for feature in quiet),
        *(["--no-sandbox"] if is_root else []),
    ]


def shown_paths(profile: Path) -> list[str]:
    """Only the web app's own script, once signed in, leads from /login to another path."""
    try:
        port = (profile / "DevToolsActivePort").read_text().split()[0]
    except (FileNotFoundError, IndexError):
        return []
    with DIRECT.open(f"http://127.0.0.1:{port}/json/list") as reply:
        return [urlsplit(it["url"]).path for it in json.load(reply) if it["type"] == "page"]
