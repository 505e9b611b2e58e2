"""Now in `baselines/text/`."""

from florentine.baselines.text.bot import TextBot

__all__ = ["TextBot"]
