"""What the checks of routes ask of an instance."""

from typing import Any

from instance import Instance

LONG_AGO = "2000-01-01T00:00:00Z"


def subscribe(axiom: Instance, name: str, route: dict[str, Any], **members: Any) -> int:
    body = {"name": name, "enabled": True, "routing": [route], **members}
    return int(axiom.call("/api/v1/subscriptions", body)["id"])


def completed(axiom: Instance, subscription: int) -> int:
    everyone = axiom.call("/internal/subscriptions/health")
    return next(int(it["counts"]["completed"]) for it in everyone if it["id"] == subscription)
