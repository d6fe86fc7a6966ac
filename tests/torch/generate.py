"""Seeded random specs, each with the meaning that it was built to have."""

from dataclasses import dataclass, replace

LARGEST = 2**63 - 1
HINTS = ["_DimHint.STATIC", "_DimHint.AUTO", "_DimHint.DYNAMIC"]
NAMES = [
    *["batch", "seq_len", "d", "H", "_", "_k", "s0", "e1", "j", "x" * 200, "match", "AUTO", "Dim"],
    *["δ", "λ", "größe", "批量", "длина", "\U00020000", "e\u0301", "\u00e9", "a·b", "लंबाई"],
    # Python's parser folds these to "fi", "N", "len" and a Greek mu.
    *["\ufb01", "\uff2e", "\u2113en", "\u00b5"],
]
RESERVED_NAMES = ["N", "S", "E", "I", "len", "shape", "sequence", "lambda", "None", "Symbol"]
KEYS = ["x", "mask", "past", "0", "1", "a b", "ключ", "", "dims", 'a"/~\\']


@dataclass(frozen=True)
class Form:
    """The axis a*name + b, where name runs from low to high."""

    name: str
    low: int
    high: int | None
    a: int = 1
    b: int = 0

    def at(self, value):
        return self.a * value + self.b

    @property
    def is_root(self):
        return (self.a, self.b) == (1, 0)

    def __str__(self):
        product = self.name if self.a == 1 else f"{self.a}*{self.name}"
        return f"{product} {'-' if self.b < 0 else '+'} {abs(self.b)}" if self.b else product


def map_leaves(function, tree):
    if isinstance(tree, dict):
        return {key: map_leaves(function, value) for key, value in tree.items()}
    if isinstance(tree, list | tuple):
        return [map_leaves(function, item) for item in tree]
    return function(tree)


def random_root(rng, name):
    low = rng.choice([0, 1, 2, 2, 5, 100, 2**53 + 1, LARGEST - 2, LARGEST - 1])
    high = rng.choice([low + 1, low + 7, low + 4096, 2**62 - 1, LARGEST - 1, LARGEST])
    return Form(name, low, min(max(high, low + 1), LARGEST))


def random_form(rng, root):
    """The root or a sound dim derived from it, often one that touches an end of 0..2^63-2."""
    top = root.high or root.low + 1
    a = rng.choice([1, 1, 2, 3, 16, max(1, (LARGEST - 1) // top)])
    least, most = -a * root.low, LARGEST - 1 - a * top
    b = rng.choice([0, 0, 1, -1, 10, least, most])
    return replace(root, a=a, b=b) if a * top <= LARGEST and least <= b <= most else root


def random_container(rng, make_item, *, named):
    count = rng.randint(1, 3)
    if named:
        return {key: make_item() for key in rng.sample(KEYS, count)}
    return [make_item() for _ in range(count)]


def random_tree(rng, make_leaf, depth=2):
    def item():
        if depth and rng.random() < 0.25:
            return random_tree(rng, make_leaf, depth - 1)
        return make_leaf()

    return random_container(rng, item, named=rng.random() < 0.5)


def write_spec(meaning, spell=str):
    dims = {}

    def write(leaf):
        if not isinstance(leaf, Form):
            return leaf
        entry = dims.setdefault(leaf.name, {"min": leaf.low, "max": leaf.high, "derived": []})
        if not leaf.is_root and str(leaf) not in entry["derived"]:
            entry["derived"].append(str(leaf))
        return spell(leaf)

    return {"dynamic_shapes": map_leaves(write, meaning), "dims": dims}


def random_meaning(rng, roots):
    def axis():
        if rng.random() < 0.6:
            return random_form(rng, rng.choice(roots))
        return rng.choice([0, 1, 224, 2**53 + 1, LARGEST, None, *HINTS])

    def leaf():
        if rng.random() < 0.15:
            return rng.choice([None, *HINTS])
        return [axis() for _ in range(rng.randint(0, 4))]

    return random_tree(rng, leaf)


def odd_argument(rng):
    """An argument that is faulty, draws a warning, or is only just sound."""
    name = "odd"
    return rng.choice(
        [
            [Form(rng.choice(RESERVED_NAMES), 1, 8, rng.choice([1, 2]))],
            [Form(rng.choice(["2d", "a b", "a.b", "", "→", "x²"]), 1, 8)],
            [Form(name, 1, None)],
            [Form(name, *rng.choice([(4, 4), (8, 1), (-1, 8), (1.0, 8), (1, LARGEST + 1)]))],
            [Form(name, 2, 8, 2, rng.choice([-5, -4]))],
            [Form(name, 0, 8, rng.choice([0, -1]), 9)],
            [Form(name, 0, LARGEST - rng.randint(0, 3), 1, 1)],
            [Form(name, 0, 2**62 - rng.randint(0, 1), 2, rng.randint(-1, 1))],
            [Form(name, 2**62, 2**62 + 1, 2, -LARGEST)],
            [rng.choice([-1, 1.5, 4.0, True, "4", name, "Dim.AUTO", "_DimHint.auto"])],
            [rng.choice(["_DimHint.DYNAMIC(min=4, max=77)", "_DimHint.AUTO(min=0)"])],
            {"0": Form(name, 1, 8)},
        ]
    )


def respell(rng, form):
    name, a, b = form.name, form.a, form.b
    return rng.choice([f"{b} + {a}*{name}", f"({form})", f"{form} ", str(form).replace(" ", "")])


def alter(rng, spec):
    """Changes the declarations, and leaves the meaning of every axis as it is."""
    name = rng.choice(list(spec["dims"]))
    entry = spec["dims"][name]
    extra = rng.choice([f"{name} + 0", f"{name}/2", f"{name}*{name}", "other", f"({name}", "3"])
    rng.choice(
        [
            lambda: spec.update({"$schema": "dynshape.schema.json"}),
            lambda: spec.update(sums=[]),
            lambda: spec.update(version=1),
            lambda: spec["dims"].update(N={"min": 1, "max": 8, "derived": []}),
            lambda: spec["dims"].pop(name),
            lambda: entry.pop(rng.choice(list(entry))),
            entry["derived"].clear,
            lambda: entry["derived"].append(extra),
            lambda: entry["derived"].extend(entry["derived"]),
        ]
    )()


def random_spec(rng):
    """A spec and its tree of Forms. About half are given a fault or a cause for a warning."""
    roots = [random_root(rng, name) for name in rng.sample(NAMES, rng.randint(1, 3))]
    meaning = random_meaning(rng, roots)
    roll = rng.random()
    if roll < 0.25:
        meaning = [meaning, odd_argument(rng)]
    spec = write_spec(meaning, (lambda form: respell(rng, form)) if roll > 0.95 else str)
    for name, entry in spec["dims"].items():
        if rng.random() < 0.1:
            entry["derived"].insert(rng.randint(0, len(entry["derived"])), name)
    if 0.25 <= roll < 0.5 and spec["dims"]:
        alter(rng, spec)
    return spec, meaning


@dataclass(frozen=True)
class Argument:
    """A tensor's shape, or a non-tensor, with what a user would tell torch.export about it."""

    example: list | str | None
    axes: list | dict | None


def random_call(rng):
    """A tree of Arguments whose examples fit their axes."""
    roots = [random_root(rng, name) for name in rng.sample(NAMES, rng.randint(1, 3))]
    roots = [replace(root, high=None) if rng.random() < 0.2 else root for root in roots]

    def axis():
        if rng.random() < 0.6:
            form = random_form(rng, rng.choice(roots))
            return form.at(form.low + 1), form
        size = rng.randint(2, 9)
        return size, rng.choice([size, None, *HINTS])

    def leaf():
        if rng.random() < 0.1:
            return Argument(rng.choice(["sum", None]), None)
        pairs = [axis() for _ in range(rng.randint(0, 4))]
        axes = [given for _, given in pairs]
        by_number = {index: given for index, given in enumerate(axes) if given is not None}
        return Argument([size for size, _ in pairs], rng.choice([axes, axes, by_number, None]))

    return random_tree(rng, leaf)
