"""Print the lowest release that pyproject.toml admits of each dependency, as pip constraints.

Arguments such as `torch==2.13.0` take the place of a package's floor.
"""

import re
import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))["project"]
needs = [need for group in (project["dependencies"], *project["optional-dependencies"].values()) for need in group]
floors = (re.match(r"([\w.-]+).*?>=\s*([\w.]+)", need) for need in needs)
pins = dict(floor.groups() for floor in floors if floor) | dict(pin.split("==") for pin in sys.argv[1:])
print("\n".join(f"{name}=={version}" for name, version in pins.items()))
