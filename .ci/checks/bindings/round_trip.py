"""Reads events. For each, prints its class and the event as that class writes it: whole, and without
the members that it does not know."""

import importlib
import json
import sys
from typing import Any

from pydantic import BaseModel


def forget_unknown(value: Any) -> None:
    if isinstance(value, BaseModel):
        (value.model_extra or {}).clear()
        value = vars(value)
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            forget_unknown(inner)


union = importlib.import_module(sys.argv[1]).AxiomEvent
for line in sys.stdin:
    event = union.model_validate_json(line).root
    whole = event.model_dump(by_alias=True, exclude_unset=True)
    forget_unknown(event)
    print(json.dumps([type(event).__name__, whole, event.model_dump(by_alias=True, exclude_unset=True)]))
