"""Single modules of the web client, compiled so that a test can call them."""

import functools
import subprocess

from scripts.build_web import ROOT, command


@functools.cache
def compiled(source, kind):
    """TypeScript with all that it imports, as one script: `iife` for a page, `esm` for Node."""
    run = [*command("node"), ROOT / "scripts" / "web" / "compile.js", kind]
    return subprocess.run(run, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


async def load(page, *modules):
    """The exports of modules such as `rules/board`, as a handle. Their state is their own."""
    source = "".join(f'export * from "./clients/web/{module}";' for module in modules)
    return await page.evaluate_handle(f"() => {{ {compiled(source, 'iife')}; return exported; }}")
