"""Shapes and lettering, as SVG or as pixels. Nothing here knows a `Game` or a `State`."""
