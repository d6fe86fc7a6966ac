"""Sizes of axes: an int, or a Size, which is a sum of dims with factors plus a constant."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Size:
    terms: tuple  # of (dim, factor), in order of dim
    constant: int = 0

    def __add__(self, other):
        terms = dict(self.terms)
        for dim, factor in getattr(other, "terms", ()):
            terms[dim] = terms.get(dim, 0) + factor
        return size_of(terms, self.constant + getattr(other, "constant", other))

    def __mul__(self, other):
        if isinstance(other, Size):
            raise UnusableError("a spec has no product of dims")
        return size_of({dim: factor * other for dim, factor in self.terms}, self.constant * other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other

    def __repr__(self):
        text = " + ".join(dim if factor == 1 else f"{factor}*{dim}" for dim, factor in self.terms)
        sign = "+" if self.constant > 0 else "-"
        return f"{text} {sign} {abs(self.constant)}" if self.constant else text


class UnusableError(Exception):
    """These random choices make no graph."""


def size_of(terms, constant=0):
    kept = tuple(sorted((dim, int(factor)) for dim, factor in terms.items() if factor))
    return Size(kept, int(constant)) if kept else int(constant)


def at(size, point):
    """The size with the point's dims put in; an int if the point has them all."""
    if not isinstance(size, Size):
        return int(size)
    left = {dim: factor for dim, factor in size.terms if dim not in point}
    return size_of(left, size.constant + sum(f * point[d] for d, f in size.terms if d in point))


def spec_of(inputs, ranges):
    """The spec of inputs, given as {name: sizes}, over {dim: range}. A range of one is fixed."""
    fixed = {dim: values[0] for dim, values in ranges.items() if len(values) == 1}
    tree = {name: [at(size, fixed) for size in sizes] for name, sizes in inputs.items()}
    axes = {size for sizes in tree.values() for size in sizes if isinstance(size, Size)}
    dims = {
        dim: {"min": values[0], "max": values[-1], "derived": []}
        for dim, values in ranges.items()
        if dim not in fixed
    }
    for size in sorted(axes, key=str):
        if len(size.terms) == 1 and str(size) not in dims:
            dims[size.terms[0][0]]["derived"].append(str(size))
    shapes = {
        name: [str(size) if isinstance(size, Size) else size for size in sizes]
        for name, sizes in tree.items()
    }
    sums = sorted(str(size) for size in axes if len(size.terms) > 1)
    return {"dynamic_shapes": shapes, "dims": dims, **({"sums": sums} if sums else {})}
