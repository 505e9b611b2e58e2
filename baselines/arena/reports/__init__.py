"""Results as files: spreadsheets, pictures and stored JSON."""

from florentine.baselines.arena.reports.tournament_files import write_csv, write_plot

__all__ = ["write_csv", "write_plot"]
