"""What the author of a game builds its `Rules` from."""

from florentine.envs.core.layout import Column, Field, Layout, Link, table
from florentine.envs.core.rules import Encoding
from florentine.envs.drawing.canvas import Canvas, Chip
from florentine.envs.drawing.picture import Gesture
from florentine.envs.drawing.shapes import Rect
from florentine.envs.engine.jit import NOBODY, Array, Record, jit, record_dtype, scratch
from florentine.envs.engine.rng import below, shuffle_range
from florentine.envs.util.parsed import Parsed
from florentine.envs.words.events import Kind, event
from florentine.envs.words.reader import Reader
from florentine.envs.words.words import Choice, Payday, Verb, Words

__all__ = ["NOBODY", "Array", "Column", "Encoding", "Field", "Layout", "Link", "Parsed", "Record"]
__all__ += ["below", "jit", "record_dtype", "scratch", "shuffle_range", "table"]
__all__ += ["Choice", "Kind", "Payday", "Reader", "Verb", "Words", "event"]  # for a game's words and events
__all__ += ["Canvas", "Chip", "Gesture", "Rect"]  # for a picture
