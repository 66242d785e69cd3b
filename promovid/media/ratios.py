"""FFmpeg's ratios as Python's, which can be rounded, stored and sent to a worker."""

from fractions import Fraction

from av.rational import AVRational


def fraction(ratio: AVRational | Fraction | None) -> Fraction:
    """0 for one that the file does not state."""
    return Fraction(ratio.numerator, ratio.denominator) if ratio else Fraction(0)
