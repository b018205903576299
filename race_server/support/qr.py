"""QR codes for terminals."""

_HALVES = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}


def qr_lines(text: str) -> list[str]:
    """The code in block characters, two rows to a line. Show them black on white."""
    import segno  # slow to load, and seldom needed

    rows = [list(row) for row in segno.make(text, error="L", micro=False).matrix_iter(border=2)]
    rows.append([0] * len(rows))
    return [
        "".join(_HALVES[pair] for pair in zip(upper, lower, strict=True))
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    ]
