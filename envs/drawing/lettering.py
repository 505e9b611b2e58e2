"""How much room text takes, worked out without a font, so that both outputs lay it out alike."""

from functools import lru_cache

SMALLEST = 8
BASELINE = 0.35  # below the middle of a line, as a share of its size

# Hundredths of the size, in the bold sans that both outputs use: FreeSans, Helvetica and Arial have the same widths.
_WIDTHS = {
    letter: width
    for width, letters in {
        28: " ',./I\\ijl|",
        33: "!()-:;[]`ft",
        39: "*r{}",
        50: '"z',
        56: "#$0123456789J_aceksvxy",
        58: "+<=>^~×",
        61: "?FLTZbdghnopqu",
        67: "EPSVXY",
        72: "&ABCDHKNRU",
        78: "GOQw",
        89: "%Mm",
    }.items()
    for letter in letters
}


@lru_cache(maxsize=4096)
def text_width(text: str, size: float) -> float:
    """Return the width of a line of text whose letters are `size` high."""
    return size * sum(_WIDTHS.get(letter, 100) for letter in text) / 100


def fit(text: str, size: float, width: float) -> tuple[str, float]:
    """Make a line fit its room. It shrinks first, down to `SMALLEST`, and is then cut short with a full stop.

    Args:
        text: The line.
        size: The height of its letters, at most.
        width: Its room.

    Returns:
        The text to write, and its size.
    """
    if text_width(text, size) <= width:
        return text, size
    size = max(int(2 * width / text_width(text, 1)) / 2, min(size, SMALLEST))
    if text_width(text, size) > width:
        text = text[: int(width)]
        while text and text_width(f"{text}.", size) > width:
            text = text[:-1]
        text += "."
    return text, size


def wrap(text: str, size: float, width: float) -> list[str]:
    """Return the lines of a paragraph, which break after a space or a hyphen.

    Args:
        text: The paragraph.
        size: The height of its letters.
        width: The room for a line. Only a single word can be wider.
    """
    lines = [""]
    for word in text.replace("-", "-\0").replace(" ", " \0").split("\0"):
        if lines[-1] and text_width((lines[-1] + word).rstrip(), size) > width:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]
