"""Write the protocol's JSON Schema, the web client's types, the sentences and docs/reference.

With `--check` nothing is written, and the exit status says whether the files are current.
"""

import argparse
import json
import sys
from pathlib import Path

from . import command_pages, data_pages, protocol_pages, server_pages
from .markdown import Page, table
from .schema import json_schema, typescript
from .sdk_page import sdk_page
from .sentences import sentences

ROOT = Path(__file__).parents[2]
REFERENCE = "docs/reference"


def reference() -> list[Page]:
    pages = [
        command_pages.commands(),
        command_pages.settings(),
        server_pages.limits(),
        server_pages.metrics(ROOT),
        server_pages.server_log(),
        server_pages.stores(),
        sdk_page(),
        *protocol_pages.pages(),
        server_pages.http_api(),
        data_pages.events(),
        data_pages.webhooks(),
        data_pages.csv_columns(),
    ]
    contents = table(["Page", "Lists"], [[f"[{x.title}]({x.file})", x.lists] for x in pages])
    advice = "To change one, edit the docstring, comment or help text that it comes from."
    blocks = [f"These pages are for looking things up. {advice}", contents]
    return [Page("README.md", "Reference", "", "scripts/generate", blocks), *pages]


def generated_files() -> dict[str, str]:
    """The text of each, by its path in the repository."""
    schema = json_schema()
    return {
        "docs/protocol.schema.json": json.dumps(schema, indent=2) + "\n",
        "docs/sentences.json": json.dumps(sentences(ROOT), indent=2, ensure_ascii=False) + "\n",
        "clients/web/protocol.d.ts": typescript(schema),
        **{f"{REFERENCE}/{page.file}": page.text() for page in reference()},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a file is out of date")
    check = parser.parse_args().check
    texts = generated_files()
    for name, text in texts.items():
        file = ROOT / name
        if not check:
            file.parent.mkdir(exist_ok=True)
            file.write_text(text, encoding="utf-8", newline="\n")
        elif not file.exists() or file.read_text(encoding="utf-8") != text:
            sys.exit(f"{name} is out of date: run `make protocol`")
    for file in (ROOT / REFERENCE).glob("*.md"):
        if (name := f"{REFERENCE}/{file.name}") not in texts:
            sys.exit(f"{name} is not generated: move it or delete it")


if __name__ == "__main__":
    main()
