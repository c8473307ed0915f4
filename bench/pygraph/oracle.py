"""Print the graph of the Python code in a folder, one tab-separated row a line.

usage: oracle.py ROOT [--calls]

ROOT is a folder that could be on the import path. Symbols
come from `ast`, imports from the interpreter's own finder, and calls from Jedi.
"""

import ast
import sys
import warnings
from collections.abc import Iterator
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path

Place = tuple[Path, int, str]  # a file, a line and the name declared there


def stored(target: ast.AST) -> Iterator[ast.Name]:
    for node in ast.walk(target):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node


def symbols(node: ast.AST, owner: str = "") -> Iterator[tuple[str, int, ast.AST]]:
    """Yield the name, line and statement of what is defined outside functions."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield owner + child.name, child.lineno, child
            if isinstance(child, ast.ClassDef):
                yield from symbols(child, f"{owner}{child.name}.")
        elif type(child).__name__ in ("Assign", "AnnAssign", "TypeAlias"):  # the last is new in 3.12
            fields = ("targets", "target", "name")
            targets = next(getattr(child, f) for f in fields if hasattr(child, f))
            for target in targets if isinstance(targets, list) else [targets]:
                if not owner:
                    yield from ((n.id, n.lineno, child) for n in stored(target))
        elif not isinstance(child, ast.expr):
            yield from symbols(child, owner)


def find(root: Path, name: str) -> Path | None:
    """Return a module's source file, without importing anything."""
    search, origin = [str(root)], None
    for part in name.split("."):
        spec = PathFinder.find_spec(part, search) if search else None
        if spec is None:
            return None
        search, origin = list(spec.submodule_search_locations or []), spec.origin
    return Path(origin) if origin else None


def rebinds(package: Path | None, name: str) -> bool:
    """Say whether a package hides a submodule, as in `from .main import main`."""
    return package is not None and any(
        name in (alias.asname or alias.name for alias in node.names)
        for node in ast.walk(ast.parse(package.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.level and node.module
    )


def imports(root: Path, path: Path, tree: ast.AST) -> Iterator[Path | None]:
    package = ".".join(path.parent.relative_to(root).parts)
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (find(root, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module != "__future__":
            try:
                name = resolve_name("." * node.level + (node.module or ""), package)
            except ImportError:
                continue
            for alias in node.names:
                whole, part = find(root, name), find(root, f"{name}.{alias.name}")
                yield part if part and not rebinds(whole, alias.name) else whole


def callees(tree: ast.AST) -> Iterator[tuple[str, ast.Name | ast.Attribute]]:
    """Yield each name that is called or decorates, with the symbol it is in."""
    owners: dict[ast.AST, str] = {}
    for name, _, statement in symbols(tree):
        targets = getattr(statement, "targets", [])
        if all(isinstance(target, ast.Name) for target in targets):
            owners.update(dict.fromkeys(ast.walk(statement), name))
    for node in ast.walk(tree):
        called = [node.func] if isinstance(node, ast.Call) else []
        for callee in called + getattr(node, "decorator_list", []):
            if isinstance(callee, ast.Name | ast.Attribute):
                yield owners.get(callee, ""), callee


def calls(root: Path, path: Path, tree: ast.AST) -> Iterator[tuple[str, Place]]:
    """Yield every definition that Jedi finds for each callee."""
    import jedi  # only --calls needs it

    jedi.settings.dynamic_params = False  # it would guess from other call sites
    project = jedi.Project(root, added_sys_path=[str(root)])
    lines = path.read_bytes().splitlines()
    script = jedi.Script(path=path, project=project)
    for owner, callee in callees(tree):
        line = callee.end_lineno or 1
        column = len(lines[line - 1][: callee.end_col_offset].decode()) - 1
        found = script.goto(line, column, follow_imports=True)
        values = script.infer(line, column)
        found += [value for value in values if value.type in ("function", "class")]
        for value in values:
            method = {"class": "__init__", "instance": "__call__"}.get(value.type)
            for signature in value.get_signatures() if method else []:
                function = getattr(signature._signature, "_function_value", None)
                node = getattr(function, "tree_node", None)
                if function is not None and node is not None and node.type == "funcdef":
                    file = function.get_root_context().py__file__()
                    yield owner, (file, node.name.line, node.name.value)
        for name in found:
            yield owner, (name.module_path, name.line, name.name)


def main() -> None:
    root = Path(sys.argv[1]).resolve()
    warnings.simplefilter("ignore")
    trees: dict[Path, ast.AST] = {}
    for path in sorted(root.rglob("*.py")):
        if "site-packages" not in path.relative_to(root).parts:
            try:
                trees[path] = ast.parse(path.read_bytes())
            except (SyntaxError, ValueError):
                continue
    names = {path: path.relative_to(root).as_posix() for path in trees}
    places: dict[Place, str] = {}
    for path, tree in trees.items():
        print("file", names[path], sep="\t")
        for name, line, _ in symbols(tree):
            places[path, line, name.rpartition(".")[2]] = f"{names[path]}#{name}"
            print("symbol", f"{names[path]}#{name}", sep="\t")
        for to in imports(root, path, tree):
            if to in names and to != path:
                print("import", f"{names[path]} -> {names[to]}", sep="\t")
    for path, tree in trees.items() if "--calls" in sys.argv else []:
        for owner, place in calls(root, path, tree):
            if place in places:
                print("call", f"{names[path]}#{owner} -> {places[place]}", sep="\t")


main()
