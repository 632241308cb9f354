"""The values that a Python file assigns, as data. Nothing in it is run."""

import ast
import math
import warnings

from kg.errors import DocumentError
from kg.read import limits


def assigned_values(text: str) -> dict[str, object]:
    """A name stands as its text, and whatever would have to be run as "(computed)".

    >>> assigned_values("models = [dict(path='heron', stop=('a',), dtype=torch.half)]")
    {'models': [{'path': 'heron', 'stop': ['a'], 'dtype': 'torch.half'}]}
    """
    limits.PYTHON_TEXT.check(len(text))
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(text).body
        return {
            target.id: _value(each.value, 0)
            for each in statements
            if isinstance(each, ast.Assign)
            for target in each.targets
            if isinstance(target, ast.Name)
        }
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        # Python's own message may quote the text, and so a secret.
        line = getattr(error, "lineno", None)
        raise DocumentError("it is not valid Python", f"line {line}" if line else None) from error


def _value(node: ast.expr, depth: int) -> object:
    limits.NESTING.check(depth, f"line {node.lineno}")
    match node:
        case ast.Constant(value=str() | bool() | None as plain):
            return plain
        case ast.Constant(value=int() | float() as number) if abs(number) < 1e300 and math.isfinite(number):
            return number
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)) if number < 1e300:
            return -number
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [_value(each, depth + 1) for each in items]
        case ast.Dict(keys=keys, values=values):
            pairs = zip(keys, values, strict=True)
            return {str(_value(key, depth + 1)) if key else "**": _value(each, depth + 1) for key, each in pairs}
        case ast.Call(func=ast.Name(id="dict"), args=[] | [ast.Dict()] as given, keywords=keywords):
            named = {each.arg or "**": _value(each.value, depth + 1) for each in keywords}
            return {**first, **named} if given and isinstance(first := _value(given[0], depth), dict) else named
    # The arguments of a call could hold a secret under no name.
    return ast.unparse(node) if isinstance(node, ast.Name | ast.Attribute | ast.Constant) else "(computed)"
