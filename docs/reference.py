"""The Sphinx extension that writes the reference from the code, and links the manual to it."""

import argparse
import importlib
import inspect
import re
from collections import defaultdict
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.inspect import stringify_signature
from sphinx.util.nodes import make_refnode

from florentine.scripts.main import COMMANDS
from florentine.training.defaults import game_defaults
from florentine.training.runs.explaining import show
from florentine.training.settings import FIELDS, USUAL


class Exports(SphinxDirective):
    """`.. exports:: PACKAGE` documents all of the package's `__all__`, and then any dotted paths that follow it."""

    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        package, *others = self.arguments[0].split()
        paths = [f"{package}.{name}" for name in importlib.import_module(package).__all__] + others
        lines = [f".. automodule:: {package}", "   :no-members:", "", ".. currentmodule:: None", ""]
        lines += [
            ".. autosummary::",
            "   :signatures: none",
            "",
            *(f"   ~{path}" for path in filter(is_ours, paths)),
            "",
        ]
        return self.parse_text_to_nodes("\n".join([*lines, *map(directive_for, paths)]))


def is_ours(path: str) -> bool:
    """A constant or an alias has only the docstring of another library's type."""
    return getattr(resolve_name(path), "__module__", "").startswith("florentine")


def directive_for(path: str) -> str:
    exported = resolve_name(path)
    if not is_ours(path):
        return f".. py:data:: {path}\n   :value: {inspect.formatannotation(exported)}\n"
    return f".. {'autoclass' if inspect.isclass(exported) else 'autofunction'}:: {path}"


def table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def plain(text: str) -> str:
    """Text that Markdown leaves as it is."""
    return re.sub(r"([\\*_<>|\[\]])", r"\\\1", text)


def commands() -> str:
    overview = table(["command", "does"], [[f"[{name}](#{name})", plain(does)] for name, does in COMMANDS.items()])
    return "\n\n".join([overview, *map(command, COMMANDS)])


def command(name: str) -> str:
    module, parser = (
        importlib.import_module(f"florentine.scripts.commands.{name}"),
        argparse.ArgumentParser(add_help=False),
    )
    module.add_arguments(parser)
    actions = sorted(parser._actions, key=lambda action: bool(action.option_strings))
    rows = [[f"`{usage(action)}`", plain((action.help or "") % vars(action))] for action in actions]
    about = f"```{{eval-rst}}\n.. automodule:: {module.__name__}\n   :no-members:\n   :no-index:\n```"
    return f"## {name}\n\n{about}\n\n{table(['argument', 'meaning'], rows)}"


def usage(action: argparse.Action) -> str:
    """As in `--players N ...`."""
    value = "" if action.nargs == 0 else str(action.metavar or action.dest).upper()
    more = "..." if action.nargs in ("+", "*") else ""
    return " ".join(filter(None, [", ".join(action.option_strings), value, more]))


def settings() -> str:
    rows, by_game = [], game_defaults()
    for name, usual in USUAL.items():
        defaults = [] if usual is None else [show(usual)]
        defaults += [f"{game}: {show(own[name])}" for game, own in by_game.items() if name in own]
        rows.append([f"`{name}`", plain(FIELDS[name]["doc"]), "<br>".join(map(plain, defaults))])
    return table(["setting", "meaning", "default"], rows)


def top_page(name: str) -> str:
    """A page at the top of the repository, with its links starting from this folder."""
    text = (Path(__file__).parent.parent / name).read_text("utf-8")
    text = re.sub(r"\]\((?!https?:|#)", "](../", text)
    return text.replace("](../CHANGELOG.md)", "](changelog.md)")  # Sphinx links to no page outside this folder


def fill_page(app: Sphinx, page: str, source: list[str]) -> None:
    """Replace each `<!-- site: PART -->`, which the repository's readers do not see."""
    parts = {
        "changelog": partial(top_page, "CHANGELOG.md"),
        "commands": commands,
        "readme": partial(top_page, "README.md"),
        "settings": settings,
    }
    source[0] = re.sub(r"<!-- site: (\w+) -->", lambda found: parts[found[1]](), source[0])


def spellings(path: str) -> list[str]:
    """How the manual may write a name. A lone plain word, such as `score` or `envs`, could mean something else."""
    parts = path.split(".")
    endings = [".".join(parts[first:]) for first in range(len(parts))]
    return [ending for ending in endings if not re.fullmatch("[a-z]+", ending)]


def link_names(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Link code such as `baselines.evaluate` or `Batch` to its entry in the reference, if it has just one."""
    entries = defaultdict(list)
    for path, entry in app.env.domains.python_domain.objects.items():
        if not entry.aliased:
            is_member = entry.objtype in ("method", "property", "attribute")
            for name in spellings(path):
                if "." in name or not is_member:
                    entries[name].append(entry)
    for code in list(tree.findall(nodes.literal)):
        found = entries[code.astext()]
        if len(found) == 1 and not isinstance(code.parent, nodes.reference):
            code.replace_self(make_refnode(app.builder, page, found[0].docname, found[0].node_id, code.deepcopy()))


def skip_tuple_fields(app: Sphinx, what: str, name: str, member: object, *_: object) -> bool | None:
    """The docstring of a named tuple explains them."""
    return True if str(member.__doc__).startswith("Alias for field number") else None


def init_signature(
    app: Sphinx, what: str, name: str, kind: type, options: object, signature: str | None, _: object
) -> tuple[str, None] | None:
    """Sphinx would show that of an inherited `__new__`, which takes anything."""
    if what == "class" and signature and signature.startswith("(*arguments"):
        return stringify_signature(inspect.signature(kind), show_annotation=False, show_return_annotation=False), None
    return None


def setup(app: Sphinx) -> None:
    app.add_directive("exports", Exports)
    app.connect("autodoc-skip-member", skip_tuple_fields)
    app.connect("autodoc-process-signature", init_signature)
    app.connect("source-read", fill_page)
    app.connect("doctree-resolved", link_names)
