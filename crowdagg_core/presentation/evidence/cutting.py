"""A small chart shows the first of a list, and says so."""

FEW = 6  # rows


def some(shown: int, total: int, which: str = "") -> str:
    return f" ({f'the {which} ' * bool(which)}{shown} of {total:,})" * (shown < total)
