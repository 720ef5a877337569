"""What the checks of routes ask of an instance."""

from typing import Any

from instance import Instance, eventually

LONG_AGO = "2000-01-01T00:00:00Z"


def subscribe(axiom: Instance, name: str, route: dict[str, Any], **members: Any) -> int:
    body = {"name": name, "enabled": True, "routing": [route], **members}
    return int(axiom.call("/api/v1/subscriptions", body)["id"])


def completed(axiom: Instance, subscription: int) -> int:
    everyone = axiom.call("/internal/subscriptions/health")
    return next(int(it["counts"]["completed"]) for it in everyone if it["id"] == subscription)


def deliveries(axiom: Instance, subscription: int, at_least: int) -> list[dict[str, Any]]:
    """The latest 500, oldest first, once so many are completed."""
    eventually(f"{at_least} deliveries", lambda: completed(axiom, subscription) >= at_least)
    page = axiom.call(f"/internal/subscriptions/{subscription}/deliveries?limit=500")
    return list(reversed(page["items"]))


def only(events: list[dict[str, Any]]) -> dict[str, str]:
    """The members of a subscription that takes those stored events and no others."""
    condition = " || ".join(f"event.id == '{it['id']}'" for it in events)
    return {"filterExpression": condition, "processEventsFrom": LONG_AGO}


def try_route(axiom: Instance, route: dict[str, Any]) -> dict[str, Any]:
    """What the Test button gives for the newest event."""
    subscription = subscribe(axiom, "test", route, enabled=False)
    event = axiom.call("/api/v1/stream/events")["items"][0]
    trial = axiom.call(f"/api/v1/subscriptions/{subscription}/test", {"eventId": event["id"]})
    return dict(trial["outcomes"][0])


def expect_refusal(axiom: Instance, route: dict[str, Any], words: str) -> None:
    trial = try_route(axiom, route)
    assert not trial["ok"] and words in trial["errorMessage"], (words, trial["errorMessage"])
    print(" ", trial["errorMessage"])
