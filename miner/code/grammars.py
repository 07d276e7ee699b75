"""What to look for in each language's tree-sitter syntax tree, Java aside.

A query captures each `method`, each `lambda` (a method only if it has a name, or lies in no
other), each `scope` that lends its name to the methods in it, and each `decision`.
"""

from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Query

from miner.code.syntaxes import C_FAMILY


class Grammar(NamedTuple):
    module: str
    query: str
    entry: str = "language"  # the module's function that gives it
    has_overloads: bool = False  # so that a signature needs its parameters' types


_PYTHON = """
    (function_definition) @method (class_definition) @scope
    ["if" "elif" "for" "while" "except" "case" "and" "or"] @decision
"""
_TYPESCRIPT = """
    [(function_declaration) (generator_function_declaration) (method_definition)] @method
    [(function_expression) (generator_function) (arrow_function)] @lambda
    [(class_declaration) (abstract_class_declaration) (class) (object)] @scope
    [(internal_module) (module)] @scope
    ["if" "for" "while" "case" "catch" "&&" "||" "??" (ternary_expression)] @decision
"""
_GO = """
    [(function_declaration) (method_declaration)] @method (func_literal) @lambda
    ["if" "for" "case" "&&" "||"] @decision
"""
_RUST = """
    (function_item) @method [(impl_item) (trait_item) (mod_item)] @scope (macro_invocation) @macro
    [(if_expression) (for_expression) (while_expression) (loop_expression)] @decision
    [(match_arm) (try_expression)] @decision (let_chain "&&" @decision)
    (binary_expression operator: ["&&" "||"] @decision)
"""
_C = """
    (function_definition) @method
    ["if" "for" "while" "case" (conditional_expression)] @decision
    (binary_expression operator: ["&&" "||"] @decision)
"""
_CPP = f"""{_C} "catch" @decision
    [(class_specifier) (struct_specifier) (union_specifier) (namespace_definition)] @scope
"""
_C_SHARP = """
    [(method_declaration) (constructor_declaration) (destructor_declaration)] @method
    [(operator_declaration) (conversion_operator_declaration) (local_function_statement)] @method
    (accessor_declaration body: (_)) @method
    (property_declaration value: (arrow_expression_clause)) @method
    (indexer_declaration value: (arrow_expression_clause)) @method
    [(class_declaration) (struct_declaration) (interface_declaration) (record_declaration)] @scope
    (property_declaration accessors: (_)) @scope (indexer_declaration accessors: (_)) @scope
    (event_declaration) @scope
    ["if" "for" "foreach" "while" "case" "catch" "&&" "||" "??"] @decision
    [(conditional_expression) (switch_expression_arm)] @decision
"""

GRAMMARS = {
    **dict.fromkeys((".py", ".pyi", ".pyw"), Grammar("python", _PYTHON)),
    # This grammar reads JavaScript too, with its markup and most of Flow's types.
    **dict.fromkeys(
        (".js", ".jsx", ".mjs", ".cjs", ".tsx"), Grammar("typescript", _TYPESCRIPT, "language_tsx")
    ),
    **dict.fromkeys(
        (".ts", ".mts", ".cts"), Grammar("typescript", _TYPESCRIPT, "language_typescript")
    ),
    **dict.fromkeys(set(C_FAMILY) - {".mm"}, Grammar("cpp", _CPP, has_overloads=True)),
    ".c": Grammar("c", _C, has_overloads=True),
    ".cs": Grammar("c_sharp", _C_SHARP, has_overloads=True),
    ".go": Grammar("go", _GO),
    ".rs": Grammar("rust", _RUST),
}


@cache
def loaded(grammar: Grammar) -> tuple[Language, Query]:
    language = Language(getattr(import_module(f"tree_sitter_{grammar.module}"), grammar.entry)())
    return language, Query(language, grammar.query)
