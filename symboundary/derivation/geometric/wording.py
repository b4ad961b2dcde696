"""The names of shapes, as they stand in a sentence."""


def noun(shape: str) -> str:
    if shape in ("empty", "two points"):
        return shape
    if shape.endswith(("lines", "planes")):
        return f"a pair of {shape}"
    if shape == "point":
        return "a single point"
    return f"an {shape}" if shape[0] in "ae" else f"a {shape}"
