"""Keeps generated sources and subscriptions disabled, and sends every other request to a real item."""

import itertools
import json
import os
from typing import Any

import schemathesis

REAL_IDS: dict[str, str | int] = json.loads(os.environ["REAL_IDS"])
uses_real_id = itertools.cycle([True, False])


@schemathesis.hook
def before_call(_context: schemathesis.HookContext, case: schemathesis.Case, _kwargs: dict[str, Any]) -> None:
    # Enabled, a source would poll its made-up address, and a subscription run its made-up command.
    if isinstance(case.body, dict) and case.body.get("enabled") is True:
        case.body["enabled"] = False
    if "id" in (case.path_parameters or {}) and case.method != "DELETE" and next(uses_real_id):
        for resource, real_id in REAL_IDS.items():
            if resource in case.path:
                case.path_parameters["id"] = real_id
