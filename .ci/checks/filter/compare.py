"""Compares /expressions/evaluate with Jakarta EL. Usage: compare.py [COUNT [SEED]]"""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from expressions import EVENT, Generator
from instance import Instance, instance

FILTERS = Path(os.environ["SHARED"]) / "filters"
CLASS_PATH = "/usr/share/java/tomcat10-embed-el.jar:/usr/share/java/gson.jar"
ERROR = "an error"


@dataclass
class Case:
    expression: str
    event: Any
    expected: str


def written(value: Any) -> str:
    """As JSON, in which true, 1 and 1.0 all differ. Java prints half a surrogate pair as `?`."""
    return json.dumps(value, sort_keys=True).replace("\\ufffd", "?")


def outcome(answer: dict[str, Any]) -> str:
    return ERROR if answer.get("error") else written(answer["value"])


def recorded_cases() -> list[Case]:
    events = json.loads((FILTERS / "events.json").read_bytes())
    lines = map(json.loads, (FILTERS / "cases.jsonl").read_bytes().splitlines())
    return [Case(it["expr"], events[it["event"]], outcome(it)) for it in lines]


def generated_cases(count: int, seed: int) -> list[Case]:
    generator = Generator(seed)
    expressions = sorted({generator.expression() for _ in range(count)}, key=lambda it: (len(it), it))
    questions = "".join(json.dumps({"expr": it, "event": EVENT}) + "\n" for it in expressions)
    oracle = ["java", "-Duser.language=en", "-cp", CLASS_PATH, str(FILTERS / "ElOracle.java")]
    answers = subprocess.run(oracle, input=questions.encode(), stdout=subprocess.PIPE, check=True)
    pairs = zip(expressions, answers.stdout.splitlines(), strict=True)
    # The oracle cannot print a list that holds NaN or an infinity.
    return [Case(it, EVENT, outcome(json.loads(line))) for it, line in pairs if b"as per JSON" not in line]


def agrees(axiom: Instance, name: str, cases: list[Case]) -> bool:
    differences = 0
    for case in cases:
        request = {"expression": case.expression, "context": {"event": case.event}}
        reply = axiom.call("/api/v1/expressions/evaluate", request)
        actual = written(json.loads(reply["valueJson"])) if reply["ok"] else ERROR
        if actual != case.expected:
            differences += 1
            print(f"{case.expression}\n    EL: {case.expected}   Axiom: {reply['error'] or actual}")
    errors = sum(case.expected == ERROR for case in cases)
    print(f"{name}: {len(cases) - differences} of {len(cases)} agree; EL fails on {errors}")
    return bool(cases) and differences == 0


def main(count: int = 5000, seed: int = 1) -> int:
    with instance() as axiom:
        recorded = agrees(axiom, "recorded cases", recorded_cases())
        generated = agrees(axiom, "generated expressions", generated_cases(count, seed))
    return 0 if recorded and generated else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
