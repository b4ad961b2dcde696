"""The layers, the names and the public surface."""

import ast
from collections import Counter, defaultdict

import symboundary as sb
from tests.support import ROOT

PACKAGE = ROOT / "symboundary"
LAYERS = [
    "errors",
    "files",
    "progress",
    "exact",
    "expressions",
    "proof",
    "model",
    "regions",
    "probability",
    "classifier",
    "document",
    "notation",
    "derivation",
    "questions",
    "reading",
    "checking",
    "marking",
    "figures",
    "formats",
    "data",
    "generate",
    "api",
    "__init__",
    "cli",
    "__main__",
]
MODULES = {
    path.relative_to(PACKAGE).with_suffix("").parts: ast.parse(path.read_text("utf-8"))
    for path in PACKAGE.rglob("*.py")
}


def module_of(dotted):
    """The module that a dotted name is, or is defined in."""
    parts = tuple(dotted.split(".")[1:])
    candidates = (parts, (*parts, "__init__"), parts[:-1], (*parts[:-1], "__init__"))
    return next(module for module in candidates if module in MODULES)


def imports(tree):
    """The package's own modules that it imports, also inside functions and for annotations."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "imports are absolute"
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = (prefix + alias.name for alias in node.names)
            yield from (module_of(name) for name in names if name.split(".")[0] == "symboundary")


def test_a_layer_imports_only_from_the_layers_before_it():
    upward = [
        (module, imported)
        for module, tree in MODULES.items()
        for imported in imports(tree)
        if LAYERS.index(imported[0]) > LAYERS.index(module[0])
    ]
    assert upward == []


def test_no_subfolder_is_in_a_cycle_with_its_neighbours():
    """In each folder, a subfolder counts as one thing beside the folder's modules."""
    needs = defaultdict(set)
    for module, tree in MODULES.items():
        for imported in set(imports(tree)) - {module}:
            fork = next(k for k, part in enumerate(module) if part != imported[k]) + 1
            needs[module[:fork]].add(imported[:fork])

    def reaches(start):
        seen, pending = set(), [start]
        while pending:
            found = needs[pending.pop()] - seen
            seen |= found
            pending += found
        return seen

    subfolders = {module[:-1] for module in MODULES if len(module) > 1}
    assert [folder for folder in subfolders if folder in reaches(folder)] == []


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


def test_no_two_modules_share_a_name():
    assert repeated(module[-1] for module in MODULES) == ["__init__"]


def type_names(tree):
    """Its classes, and the names in CamelCase that it assigns."""
    yield from (node.name for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    for node in tree.body:
        for target in getattr(node, "targets", [getattr(node, "target", None)]):
            if isinstance(target, ast.Name) and not target.id.isupper():
                yield target.id


def test_no_two_public_types_share_a_name():
    names = (name for tree in MODULES.values() for name in type_names(tree))
    assert repeated(name for name in names if name[0].isupper()) == []


def test_the_public_surface_is_the_documented_one():
    model = sb.Model([sb.Gaussian(mean=0, std=1), sb.Gaussian(mean=1, std=2)])
    derivation, report = sb.derive(model), sb.check("$$1 + 1 = 2$$")
    objects = [model, model.boundary(), model.classifier(), model.classifier().verify([[0]])]
    objects += [derivation, derivation.steps[0], report, report.steps[0]]
    names = {name for thing in objects for name in dir(thing) if not name.startswith("_")}
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [name for name in sorted(names | set(sb.__all__)) if name not in manual] == []
