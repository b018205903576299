"""Has `pip install` bundle the web client, so that a wheel holds it and needs no Node."""

import runpy
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_web = runpy.run_path(str(Path(__file__).with_name("build_web.py")))


class WebClientHook(BuildHookInterface):
    def dependencies(self) -> list[str]:
        return [] if _web["machine_has_node"]() else [_web["NODE_PACKAGE"]]

    def initialize(self, version: str, build_data: dict[str, object]) -> None:
        _web["build"]()
