"""What other RL libraries need to learn these games correctly. Each module imports the library that it is named for."""
