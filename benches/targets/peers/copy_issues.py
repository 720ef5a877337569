"""Copies a Jira project's raw issues with a peer, into the current folder, and prints what it took.

    copy_issues.py dlt|perceval URL PROJECT EMAIL TOKEN MOST_ISSUES

The clock starts after the imports, which are not the peer's work on the site.
"""

import itertools
import json
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Site:
    url: str
    project: str
    email: str
    token: str


def dlt_copier(site: Site, _most_issues: int) -> Callable[[], int]:
    os.environ["RUNTIME__DLTHUB_TELEMETRY"] = "false"
    import dlt
    import duckdb  # noqa: F401
    from dlt.sources.rest_api import rest_api_source

    def copy() -> int:
        endpoint = {
            "path": "search/jql",
            "params": {
                "jql": f"project = {site.project}",
                "fields": "*all",
                "expand": "changelog",
                "maxResults": 100,
            },
            "data_selector": "issues",
            "paginator": {"type": "cursor", "cursor_path": "nextPageToken", "cursor_param": "nextPageToken"},
        }
        client = {
            "base_url": f"{site.url}/rest/api/3/",
            "auth": {"type": "http_basic", "username": site.email, "password": site.token},
        }
        source = rest_api_source(
            {"client": client, "resources": [{"name": "issues", "endpoint": endpoint}]},
            max_table_nesting=0,
        )
        pipeline = dlt.pipeline("jira", destination="duckdb", pipelines_dir="pipelines")
        pipeline.run(source)
        return int(pipeline.last_trace.last_normalize_info.row_counts["issues"])

    return copy


def perceval_copier(site: Site, most_issues: int) -> Callable[[], int]:
    from perceval.backends.core.jira import Jira

    def copy() -> int:
        jira = Jira(site.url, project=site.project, user=site.email, password=site.token, max_results=100)
        copied = 0
        with open("issues.jsonl", "w", encoding="utf-8") as file:
            for issue in itertools.islice(jira.fetch(), most_issues):
                file.write(json.dumps(issue) + "\n")
                copied += 1
        return copied

    return copy


def peak_bytes() -> int:
    # Not getrusage, which starts from the size of the process that forked this one.
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def main() -> None:
    peer, url, project, email, token, most_issues = sys.argv[1:]
    copier = {"dlt": dlt_copier, "perceval": perceval_copier}[peer]
    copy = copier(Site(url, project, email, token), int(most_issues))
    began = time.perf_counter()
    issues = copy()
    print(json.dumps({"issues": issues, "seconds": time.perf_counter() - began, "peakBytes": peak_bytes()}))


main()
