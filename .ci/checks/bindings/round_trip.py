"""Reads events, and prints each one's class and the event as that class writes it."""

import importlib
import json
import sys

union = importlib.import_module(sys.argv[1]).AxiomEvent
for line in sys.stdin:
    event = union.model_validate_json(line).root
    print(json.dumps([type(event).__name__, event.model_dump(by_alias=True, exclude_unset=True)]))
