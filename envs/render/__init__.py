"""A state as people are shown it: in a picture, a window, an animation or the browser."""
