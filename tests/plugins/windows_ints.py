"""Gives the extension's code the integers of numpy 1.26 on Windows, which have 32 bits by default.

    python3 scripts/dev.py --bpy 4.5 test --windows-ints tests/carve

The source is rewritten as it is imported. A result that has 64 bits only by default is narrowed,
and a 32-bit product of two large factors is reported, since a larger job would overflow it.
"""

import ast
import builtins
import operator
import sys
from contextlib import nullcontext
from importlib.machinery import SourceFileLoader
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = tuple(str(ROOT / layer) for layer in ("geometry", "scene"))
EXEMPT = "geometry/terrain/lattice.py"  # Its products are a mesh's indices, which have 32 bits.
SMALL_FACTOR = 64  # It takes 30 million items to overflow a product with such a factor.

# These give indices, which have 64 bits on Windows too.
_INDICES = {"argmax", "argmin", "argpartition", "argsort", "argwhere", "bincount", "count_nonzero"}
_INDICES |= {"digitize", "flatnonzero", "int64", "intp", "lexsort", "ravel_multi_index"}
_INDICES |= {"searchsorted"}
_METHODS = {"astype", "sum", "cumsum", "prod", "permutation"}
_TYPED_BY = {"repeat": 0, "tile": 0, "full": 1, "reduceat": 0}  # the one argument that counts
_OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.LShift: "lshift"}
_OPERATORS |= {ast.MatMult: "matmul", ast.BitOr: "or_", ast.Pow: "pow"}
_ARRAY, _DTYPE, _SEQUENCE = np.ndarray | np.generic, type | np.dtype, list | tuple
_WIDE = (np.int64, np.uint32)

risks = {}  # what each line of the source does


def _is_wide(value):
    if isinstance(value, _SEQUENCE):
        return any(map(_is_wide, value[:9]))
    dtype = value if isinstance(value, _DTYPE) else getattr(value, "dtype", None)
    return dtype is not None and dtype in _WIDE


def _narrowed(result, inputs):
    if isinstance(result, _ARRAY) and result.dtype == np.int64 and not _is_wide(inputs):
        narrow = result.astype(np.int32)
        if (narrow == result).all():
            return narrow
    return result


def call(function, /, *arguments, **keywords):
    name, owner = getattr(function, "__name__", ""), getattr(function, "__self__", None)
    arguments = [np.int32 if each is int else each for each in arguments]
    keywords = {key: np.int32 if each is int else each for key, each in keywords.items()}
    with np.errstate(invalid="raise") if name == "astype" else nullcontext():
        result = function(*arguments, **keywords)
    if name in _INDICES or not _is_wide(result):
        return result
    typed = arguments[_TYPED_BY[name] :][:1] if name in _TYPED_BY else arguments
    dtypes = [each for each in arguments if isinstance(each, _DTYPE)]
    inputs = owner, typed, dtypes, *keywords.values()
    result = _narrowed(result, inputs)
    if name in ("sum", "cumsum", "prod") and _is_wide(result) and not _is_wide(inputs):
        _report(f"takes a {name} that overflows")
    return result


def compute(name, left, right):
    result = _narrowed(getattr(operator, name)(left, right), (left, right))
    if name in ("mul", "lshift", "matmul", "pow") and getattr(result, "dtype", None) == np.int32:
        first, second = (float(np.abs(each).max(initial=0)) for each in (left, right))
        second = {"lshift": 2**second, "pow": first}.get(name, second) if second < 64 else second
        if min(first, second) > SMALL_FACTOR or first * second >= 2**31:
            _report(f"multiplies {first:.0f} by {second:.0f}")
    return result


def _report(deed):
    frame = sys._getframe(2)
    file = Path(frame.f_code.co_filename).resolve().relative_to(ROOT).as_posix()
    if file != EXEMPT:
        risks[f"{file}:{frame.f_lineno}"] = deed


class _Rewriter(ast.NodeTransformer):
    def visit_Call(self, node):
        is_numpy = isinstance(node.func, ast.Attribute) and (
            node.func.attr in _METHODS or ast.unparse(node.func).startswith("np.")
        )
        self.generic_visit(node)
        return (
            self._hook(node, "call", [node.func, *node.args], node.keywords) if is_numpy else node
        )

    def visit_BinOp(self, node):
        self.generic_visit(node)
        if name := _OPERATORS.get(type(node.op)):
            return self._hook(node, "compute", [ast.Constant(name), node.left, node.right], [])
        return node

    def _hook(self, node, name, arguments, keywords):
        function = ast.Attribute(ast.Name("_windows_ints", ast.Load()), name, ast.Load())
        return ast.copy_location(ast.Call(function, arguments, keywords), node)


def _get_code(loader, name, usual=SourceFileLoader.get_code):
    if not str(Path(loader.path).resolve()).startswith(FOLDERS):
        return usual(loader, name)
    tree = _Rewriter().visit(ast.parse(loader.get_data(loader.path)))
    return compile(ast.fix_missing_locations(tree), loader.path, "exec", dont_inherit=True)


if "--windows-ints" in sys.argv:  # Options are parsed only after the extension is imported.
    SourceFileLoader.get_code = _get_code
    builtins._windows_ints = sys.modules[__name__]


def pytest_addoption(parser):
    parser.addoption("--windows-ints", action="store_true", help=__doc__.splitlines()[0])


@pytest.fixture(autouse=True)
def no_product_could_overflow():
    yield
    found = [f"{line} {deed} in 32 bits" for line, deed in risks.items()]
    risks.clear()
    assert not found, "\n".join(found)
