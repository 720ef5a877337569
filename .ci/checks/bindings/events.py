"""Events to hand to the bindings."""

from pathlib import Path
from typing import Any

from instance import demo

Event = dict[str, Any]
