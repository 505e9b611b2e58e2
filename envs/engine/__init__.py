"""All that knows Numba."""
