"""Which program makes a tunnel, and how to find the tunnel's address in what it prints."""

import platform
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator

from race_server.process.config import StartError

CLOUDFLARED = "cloudflared tunnel --no-autoupdate --url http://127.0.0.1:{port}"

_RELEASE = "https://github.com/cloudflare/cloudflared/releases/latest/download/cloudflared-linux-"
# Tunnels also link to their terms, manuals and dashboards. Those have a path, or such a name.
_ADDRESS = re.compile(
    r"https://(?!(?:admin|api|console|dashboard|developers|docs|login|www)\.)"
    r"([a-z0-9-]+(?:\.[a-z0-9-]+)*(?::\d{1,5})?)/?(?=[.,]?(?:[\s\"'|)>]|$))",
    re.IGNORECASE | re.ASCII,
)
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x1f\x7f-\x9f]")


def command_line(template: str, port: int) -> list[str]:
    """The words of a command, with `{port}` filled in. Raises `StartError` if it can't be run."""
    try:
        program, *arguments = shlex.split(template.replace("{port}", str(port)))
    except ValueError:
        raise StartError(f"--share-command is empty or has an open quote: {template!r}") from None
    if shutil.which(program):
        return [program, *arguments]
    if program == "cloudflared":
        raise StartError(f"sharing needs cloudflared. Install it with: {_install_command()}")
    raise StartError(f"there is no program {program!r}: check --share-command")


def _install_command() -> str:
    if sys.platform == "win32":
        return "winget install --id Cloudflare.cloudflared"
    if sys.platform == "darwin" or shutil.which("brew"):
        return "brew install cloudflared"
    if shutil.which("pacman"):
        return "sudo pacman -S cloudflared"
    machine = platform.machine()
    build = {"x86_64": "amd64", "aarch64": "arm64", "i686": "386"}.get(machine, "arm")
    target = "/usr/local/bin/cloudflared"
    return f"sudo curl -fLo {target} {_RELEASE}{build} && sudo chmod +x {target}"


def plain_line(output: bytes) -> str:
    """A line of a program's output, without colours or control characters."""
    return _UNPRINTABLE.sub(" ", output.decode(errors="replace")).strip()


def addresses_in(lines: Iterable[str]) -> Iterator[str]:
    """Each address that one run of a tunnel announces, ending in a slash.

    A later one counts only on a line like the first, since a tunnel also logs what visitors send.
    """
    announcement = None
    for line in lines:
        if (found := _ADDRESS.search(line)) and len(found[1]) < 260:
            wording = line.replace(found[1], "")
            if announcement in (None, wording):
                announcement = wording
                yield f"https://{found[1].lower()}/"
