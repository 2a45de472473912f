"""Numbers as people read them, the same in the window, the terminal and reports."""


def format_share(value: float, digits: int = 4) -> str:
    """Show a mass, belief or probability. A tiny one never shows as a plain 0."""
    if value and abs(value) < 10.0**-digits:
        mantissa, exponent = f"{value:.1e}".split("e")
        return f"{mantissa}e{int(exponent)}"
    return f"{value + 0.0:.{digits}f}"
