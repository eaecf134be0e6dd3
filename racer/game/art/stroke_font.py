"""A font made of line strokes, for signboards and for text painted on the road."""

from racer.api import Color
from racer.game.art.props.lit_brush import LitBrush

# Spaces separate strokes. Each point of a stroke is two digits: x from 0 to 4, and y from 0 to 6.
GLYPHS = {
    "A": "000516364540 0242", "B": "00063645443303 3342413000", "C": "4536160501103041",
    "D": "00063645413000", "E": "46060040 0333", "F": "460600 0333", "G": "45361605011030414323",
    "H": "0006 4046 0343", "I": "2026 1030 1636", "J": "26464130100102", "K": "0006 461303 1340",
    "L": "060040", "M": "0006224640", "N": "00064046", "O": "100105163645413010", "P": "00063645433202",
    "Q": "100105163645413010 2240", "R": "00063645443303 2340", "S": "453616050413334241301001",
    "T": "0646 2620", "U": "060110304146", "V": "062046", "W": "0610243046", "X": "0046 0640",
    "Y": "062346 2320", "Z": "06460040", "0": "100105163645413010", "1": "152620 1030",
    "2": "0516364544010040", "3": "05163645443323 334241301001", "4": "30360242", "5": "46060434434130 3000",
    "6": "36160501103041423303", "7": "064610", "8": "13040516364544331302011030414233",
    "9": "10304145361605041343", "-": "1333", "!": "2622 2020",
}  # fmt: skip
PITCH = 1.02
"""Distance from one letter to the next, as a multiple of the letter height."""
_SLANT = 0.16
_WEIGHT = 0.24


def write(brush: LitBrush, text: str, x: float, y: float, height: float, color: Color) -> None:
    """Draw `text` in capitals, centred on `(x, y)`. A character that the font lacks is drawn as a space."""
    unit = height / 6
    for index, letter in enumerate(text.upper()):
        middle = x + (index - (len(text) - 1) / 2) * PITCH * height
        for stroke in GLYPHS.get(letter, "").split():
            spots = [(int(u) - 2, int(v) - 3) for u, v in zip(stroke[::2], stroke[1::2], strict=True)]
            brush.line(
                [(middle + (u + _SLANT * v) * unit, y + v * unit) for u, v in spots], _WEIGHT * height, color
            )
