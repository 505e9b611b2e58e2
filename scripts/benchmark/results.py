"""What a benchmark found. It prints as Markdown."""

from dataclasses import dataclass

from tabulate import tabulate

from florentine.scripts.benchmark.timing import Figure, Line


@dataclass(frozen=True)
class Table:
    title: str
    games: dict[str, Line]

    def __str__(self) -> str:
        columns = list(dict.fromkeys(name for line in self.games.values() for name in line.figures))
        headers = ["game", *(column.replace("_", " ") for column in columns)]
        rows = [[game, *(_cell(line.figures.get(name)) for name in columns)] for game, line in self.games.items()]
        grid = tabulate(rows, headers, "github", disable_numparse=True) if columns else ""
        return "\n\n".join(filter(None, [f"**{self.title}**", grid, self._notes()]))

    def _notes(self) -> str:
        about: dict[str, list[str]] = {}
        for game, line in self.games.items():
            for note in line.notes:
                about.setdefault(note, []).append(game)
        return "\n".join(
            f"- {note}" if len(games) == len(self.games) else f"- {', '.join(games)}: {note}"
            for note, games in about.items()
        )


@dataclass(frozen=True)
class Benchmark:
    machine: str
    versions: dict[str, str]
    seed: int
    repeats: int
    seconds: float
    measures: dict[str, Table]

    def __str__(self) -> str:
        software = ", ".join(f"{package} {version}" for package, version in self.versions.items())
        method = f"Medians of {self.repeats} repeats, with the lowest and highest in brackets. Seed {self.seed}."
        return "\n\n".join([f"{self.machine}.\n{software}.\n{method}", *map(str, self.measures.values())])


def _cell(figure: Figure | None) -> str:
    if figure is None:
        return ""
    median, low, high = map(_number, (figure.median, figure.low, figure.high))
    return median if low == high else f"{median} ({low} to {high})"


def _number(value: float) -> str:
    """Three digits."""
    rounded = float(f"{value:.3g}")
    if rounded >= 1e6:
        return f"{_number(rounded / 1e6)}M"
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:#.3g}"
