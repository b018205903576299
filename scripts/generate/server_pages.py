"""The pages of the server's limits, metrics, log, stores and HTTP API."""

import re
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from race_server.admin import backup_file
from race_server.runtime import server_log as stored_logs
from race_server.site import api, record_files, routes
from race_server.site.openapi import API_PATH, ENDPOINTS, STATUS
from race_server.store.archive import bucket, files
from race_server.store.redis import keys, url
from race_server.support import logger
from race_server.support.limits import Limits
from race_server.support.metrics import Metrics

from .markdown import Page, field_comments, paragraphs, required, table, value
from .protocol_pages import link_to_frame

_ALERTS = "deploy/monitoring/alerts.yml"


def limits() -> Page:
    meanings = required(field_comments(Limits))
    rows = []
    for name, default in Limits()._asdict().items():
        counts, _, past_it = meanings[name].partition(" Past it: ")
        rows.append([f"`{name}`", value(default), counts, past_it[:1].upper() + past_it[1:]])
    blocks = [*paragraphs(Limits), table(["Name", "Default", "Counts", "Past it"], rows)]
    lists = "what a server allows, and what happens past each limit"
    return Page("limits.md", "Limits", lists, "race_server/support/limits.py", blocks)


def metrics(root: Path) -> Page:
    rows = [
        [f"`{each.name}{'_total' * (each.type == 'counter')}`", each.type, each.documentation]
        for each in text_string_to_metric_families(Metrics().render().decode())
        # The library adds a time of creation to each counter and histogram.
        if not each.name.endswith("_created")
    ]
    rules = (root / _ALERTS).read_text("utf-8")
    alerts = re.findall(r"(?:# Fires when (.*)\n *)?- alert: (\w+)\n(?s:.*?)severity: (\w+)", rules)
    required({name: when for when, name, _ in alerts})
    blocks = [
        *paragraphs(Metrics),
        table(["Metric", "Type", "Meaning"], rows),
        "## Alerts",
        f"These rules are in [`{_ALERTS}`](../../{_ALERTS}).",
        table(
            ["Alert", "Severity", "Fires when"],
            [[f"`{name}`", severity, when] for when, name, severity in alerts],
        ),
    ]
    lists = "what `/metrics` reports, and the alerts on it"
    return Page("metrics.md", "Metrics", lists, "race_server/support/metrics.py", blocks)


def server_log() -> Page:
    lists = "each message that a server logs"
    source = "race_server/support/logger.py"
    return Page("server-log.md", "The server's log", lists, source, paragraphs(logger)[1:])


def stores() -> Page:
    sections = {
        "Redis URLs": url,
        "Redis keys": keys,
        "Logs and indexes": stored_logs,
        "S3": bucket,
        "The archive's files": files,
        "Backup files": backup_file,
    }
    blocks = []
    for heading, module in sections.items():
        blocks += [f"## {heading}", *paragraphs(module)[1:]]
    lists = "Redis URLs and keys, the logs and indexes, S3, and the files of archives and backups"
    return Page("stores.md", "Stores", lists, "race_server", blocks)


def http_api() -> Page:
    paths = [
        [
            f"`{each.path}`",
            link_to_frame(each.request),
            ", ".join(f"`{name}`" for name in each.query),
            f"The whole file, as `{each.file}`." if each.file else paragraphs(each.request)[0],
        ]
        for each in ENDPOINTS
    ]
    statuses = [[str(status.value), f"`{code}`"] for code, status in STATUS.items()]
    blocks = [
        *paragraphs(api)[1:],
        "## Paths",
        f"Each is under `{API_PATH}`. `/openapi.json` there describes them in OpenAPI 3.1.",
        table(["Path", "Request", "Query", "Meaning"], paths),
        "## Refusals",
        "The body is the socket's [error](protocol.md#errors). A 429 has `Retry-After`.",
        table(["Status", "Code"], [*statuses, ["503", "any other"]]),
        "## Record files",
        *paragraphs(record_files.RecordFiles),
        "## Other paths",
        *paragraphs(routes.http_routes)[1:],
    ]
    lists = "races, records, boards and profiles over HTTP"
    return Page("http-api.md", "The HTTP API", lists, "race_server/site", blocks)
