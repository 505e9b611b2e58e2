"""Each game's scripted player: a module with a compiled `rate`, and its tuned weights in a TOML file."""
