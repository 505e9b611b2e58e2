"""Sphinx's settings for `make docs`."""

import sys
import tomllib
from pathlib import Path

FOLDER = Path(__file__).parent
sys.path.append(str(FOLDER))

project = "florentine"
release = tomllib.loads((FOLDER.parent / "pyproject.toml").read_text("utf-8"))["project"]["version"]

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "sphinx.ext.napoleon", "reference"]
default_role = "code"
smartquotes = False  # they would turn the dashes of a flag into one
myst_heading_anchors = 4

autodoc_default_options = {"members": True}
autodoc_inherit_docstrings = False
autodoc_member_order = "bysource"
autodoc_mock_imports = ["agilerl", "ray", "tensordict", "tianshou", "torchrl"]  # each needs a venv of its own
autodoc_preserve_defaults = True
autodoc_typehints = "none"  # the docstrings say it in words, where Sphinx would spell out every alias
autosummary_generate = False
napoleon_custom_sections = [("Attributes", "params_style")]
napoleon_use_param = napoleon_use_rtype = False  # parameters that share a sentence stay together
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"{project} {release}"
html_static_path = html_css_files = ["site.css"]
html_show_copyright = False
html_copy_source = False
