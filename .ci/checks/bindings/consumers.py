"""Generates the bindings, for Axiom's types and for Wikimedia's, and uses them as a consumer would."""

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from events import Event, of_axiom, of_repository

HERE = Path(__file__).parent
GENERATORS = Path(os.environ["GENERATORS"])
JACKSON = [f"/usr/share/java/jackson-{it}.jar" for it in ("core", "databind", "annotations")]
UNKNOWN = "addedByALaterVersion"


def run(*command: str | Path, **options: Any) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def without_nulls(value: Any) -> Any:
    """Java does not tell an absent member from a null one."""
    if isinstance(value, dict):
        return {name: without_nulls(it) for name, it in value.items() if it is not None}
    return [without_nulls(it) for it in value] if isinstance(value, list) else value


def with_unknown_member(event: Event) -> Event:
    return event | {UNKNOWN: 1, "payload": event["payload"] | {UNKNOWN: {"a": []}}}


@dataclass
class Bindings:
    name: str
    folder: Path
    classes: dict[str, str]
    """By the type of event."""

    @staticmethod
    def generate(name: str, scratch: Path, *repository: Path) -> "Bindings":
        environment = os.environ | {"NAME": name, "DIST": str(scratch / name)}
        run("packaging/bindings/generate.sh", *repository, env=environment)
        folder = scratch / name / "bindings"
        bundle = json.loads((folder / "bundle.json").read_text())
        names = [it["$ref"].removeprefix("#/$defs/") for it in bundle["oneOf"]]
        return Bindings(name, folder, {bundle["$defs"][it]["properties"]["type"]["const"]: it for it in names})

    def check(self, events: list[Event]) -> None:
        samples = {it["type"]: it for it in events}
        assert samples.keys() == self.classes.keys(), f"no event or no class: {samples.keys() ^ self.classes.keys()}"
        later = [with_unknown_member(it) for it in samples.values()]
        misshapen = events[0] | {"payload": ["no", "object"]}
        self.typescript(events + later, misshapen)
        known_parts = self.python(events + later, misshapen)
        self.java(events + later, known_parts, misshapen)
        print(f"{self.name}: tsc, Pydantic and javac took {len(events)} events of {len(samples)} types,", end=" ")
        print(f"and {len(later)} with unknown members")

    def typescript(self, events: list[Event], misshapen: Event) -> None:
        project = self.folder / "typescript-consumer"
        run("npm", "install", "--prefix", project, "--no-audit", "--no-fund", "--offline", self.folder / "typescript")
        lines = [f'import type * as events from "{self.name}";']
        for number, event in enumerate(events):
            lines.append(f"const e{number}: events.AxiomEvent = {json.dumps(event)};")
        for number, (name, own_class) in enumerate(self.classes.items()):
            narrowed = f"it.type === {json.dumps(name)} ? it : null"
            lines.append(f"const n{number} = (it: events.AxiomEvent): events.{own_class} | null => {narrowed};")
        lines += ["// @ts-expect-error", f"const bad: events.AxiomEvent = {json.dumps(misshapen)};"]
        (project / "consumer.ts").write_text("\n".join(lines))
        tsc = GENERATORS / "node_modules/.bin/tsc"
        subprocess.run([tsc, "--strict", "--noEmit", "consumer.ts"], cwd=project, check=True)

    def python(self, events: list[Event], misshapen: Event) -> list[Event]:
        """Gives the events without the members that the bindings do not know."""
        installed, python = self.folder / "python-consumer", GENERATORS / "python/bin/python"
        install = ["pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps", "--target"]
        run(python, "-m", *install, installed, self.folder / "python")

        def round_trip(given: list[Event], **options: Any) -> list[Any]:
            command = [python, "-B", HERE / "round_trip.py", self.name.replace("-", "_")]
            lines = "\n".join(map(json.dumps, given))
            said = run(*command, input=lines, env=os.environ | {"PYTHONPATH": str(installed)}, **options)
            return [json.loads(it) for it in said.splitlines()]

        read = round_trip(events)
        for event, (own_class, whole, known) in zip(events, read, strict=True):
            assert (own_class, whole) == (self.classes[event["type"]], event), f"{event} became {own_class} {whole}"
            if event["source"] != "intake":
                assert (known == event) == (UNKNOWN not in event), f"of {event} it knows {known}"
        assert_refuses(round_trip, misshapen, "ValidationError")
        return [known for _, _, known in read]

    def java(self, events: list[Event], known_parts: list[Event], misshapen: Event) -> None:
        classes = self.folder / "java-consumer"
        path = ":".join([*JACKSON, str(classes)])
        sources = (self.folder / "java").rglob("*.java")
        run("javac", "-encoding", "UTF-8", "-cp", path, "-d", classes, HERE / "RoundTrip.java", *sources)

        def round_trip(given: list[Event], **options: Any) -> list[Any]:
            lines = "\n".join(f"{self.classes[it['type']]} {json.dumps(it)}" for it in given)
            said = run("java", "-cp", path, "RoundTrip", self.name.replace("-", "."), input=lines, **options)
            return [json.loads(it) for it in said.split("\n")[:-1]]

        for known, read in zip(known_parts, round_trip(events), strict=True):
            assert without_nulls(read) == without_nulls(known), f"{known} became {read}"
        assert_refuses(round_trip, misshapen, "MismatchedInputException")


def assert_refuses(round_trip: Any, event: Event, error: str) -> None:
    try:
        round_trip([event], stderr=subprocess.PIPE)
    except subprocess.CalledProcessError as refusal:
        assert error in refusal.stderr, refusal.stderr
    else:
        raise AssertionError(f"took {event}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        ours = Bindings.generate("axiom-events", scratch)
        ours.check(of_axiom(set(ours.classes)))

        repository = scratch / "wikimedia"
        repository.mkdir()
        run("tar", "xzf", Path(os.environ["SHARED"], "recordings/schemas/wikimedia-primary.tar.gz"), "-C", repository)
        Bindings.generate("wiki-events", scratch, repository).check(of_repository(repository))


if __name__ == "__main__":
    main()
