"""Which program makes a tunnel, and the arguments and variables that it is run with."""

import os
import platform
import shlex
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from race_server.process.config import StartError

_RELEASE = "https://github.com/cloudflare/cloudflared/releases/latest/download/cloudflared-linux-"
_EMPTY_CONFIGURATION = Path(__file__).with_name("cloudflared.yml")


class Program(NamedTuple):
    """`name` is for messages. `command` begins with the program's full path."""

    name: str
    command: list[str]
    environment: dict[str, str]


def quick_tunnel(port: int) -> Program:
    """cloudflared, set to publish `port` and nothing else. Raises `StartError` if it is missing.

    The user's own configuration file and `TUNNEL_…` variables are kept from it, since they can
    override `--url`. Its default protocol needs UDP, and many versions never fall back to TCP.
    """
    if not (path := shutil.which("cloudflared")):
        raise _missing("cloudflared")
    command = [path, "tunnel", "--config", str(_EMPTY_CONFIGURATION), "--no-autoupdate"]
    command += ["--protocol", "http2", "--url", f"http://127.0.0.1:{port}"]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TUNNEL_")}
    return Program("cloudflared", command, environment)


def own_tunnel(template: str, port: int) -> Program:
    """The user's `--share-command`, with `{port}` filled in. Raises `StartError`."""
    try:
        name, *arguments = split_command(template.replace("{port}", str(port)))
    except ValueError:
        raise StartError(f"--share-command is empty or has an open quote: {template!r}") from None
    # Windows finds a script such as `npx.cmd` only by its full name.
    if not (path := shutil.which(name)):
        raise _missing(name)
    return Program(name, [path, *arguments], dict(os.environ))


def split_command(text: str) -> list[str]:
    """Split as the system's shell would: on Windows, backslashes and apostrophes are letters."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape, words.quotes = "", '"'
    return list(words)


def _missing(name: str) -> StartError:
    if name == "cloudflared":
        return StartError(f"sharing needs cloudflared. Install it with: {_install_command()}")
    return StartError(f"there is no program '{name}': check --share-command")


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
