"""How numbers are written in labels and readouts."""

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_ZEROS = 5  # that a reader can count


def power_of_ten(exponent: int) -> str:
    """Ten with a raised exponent, as in 10⁻³."""
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def signed(value: float, spec: str = ".2f") -> str:
    """A number with a true minus sign, none on a zero, and a power of ten in place of an e."""
    digits, _, exponent = f"{value:z{spec}}".partition("e")
    return digits.replace("-", "−") + (f" × {power_of_ten(int(exponent))}" if exponent else "")


def small(value: float, spec: str) -> str:
    """A positive number in the form ``spec``, or to two digits if that would show it as zero."""
    text = f"{value:z{spec}}"
    if not value or text.strip("0.%"):
        return text
    percent = spec.endswith("%")
    zeros = -int(f"{value:.1e}".partition("e")[2]) - 2 * percent
    if zeros > _MOST_ZEROS:
        return signed(value, ".1e")
    return f"{value:.{zeros + 1}{'%' if percent else 'f'}}"
