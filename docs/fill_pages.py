"""Writes the generated parts of the games' pages: `python docs/fill_pages.py`."""

import re
from pathlib import Path

from florentine import envs

FOLDER = Path(__file__).parent


def event_table(game: envs.Game) -> str:
    rows = ["| kind | fields | meaning |", "|---|---|---|"]
    for name, kind in game.rules.words.all_kinds.items():
        fields = ", ".join(f"`{field}`{' (secret)' if field in kind.secrets else ''}" for field in kind.fields)
        rows.append(f"| `{name}` | {fields} | {kind.meaning} |")
    return "\n".join(rows)


def filled(name: str) -> str:
    """A game's page, with what stands between each `<!-- generated: PART -->` and `<!-- end -->` made afresh."""
    game = envs.load(name)
    _title, rules = game.rules_text.split("\n\n", 1)
    parts = {
        "rules": re.sub(r"^## ", "### ", rules.strip(), flags=re.MULTILINE),
        "features": game.rules.observation.markdown(),
        "raw": game.rules.raw.layout.markdown() if game.rules.raw else "",
        "events": event_table(game),
    }
    return re.sub(
        r"(<!-- generated: (\w+) -->).*?(<!-- end -->)",
        lambda found: f"{found[1]}\n\n{parts[found[2]]}\n\n{found[3]}",
        (FOLDER / f"{name}.md").read_text("utf-8"),
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    for game_name in envs.GAMES:
        (FOLDER / f"{game_name}.md").write_text(filled(game_name), "utf-8")
