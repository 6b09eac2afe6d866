"""oneDNN compiles and keeps a CPU kernel for each shape, so sizes are rounded up to a few."""


def round_up(size: int, step: int, *, per_doubling: int = 8) -> int:
    """The next multiple of `step`, or of a larger power of two where the size is large."""
    step = max(step, 2 ** size.bit_length() // (2 * per_doubling))
    return size - size % -step
