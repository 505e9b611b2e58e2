"""The `florentine` command: its subcommands, the terminal, the browser and the benchmark."""
