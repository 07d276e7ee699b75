import ast
from pathlib import Path

import pytest

from miner.code import METHOD_COLUMNS, methods
from miner.code.inline_tests import inline_tests

PYTHON = """\
class Cart:
    @cached(
        seconds=5)
    async def load(self, key: str, *more, rate=1):
        def inner(): pass
        return key
        # left over

def load(): pass
"""
TYPESCRIPT = """\
export class Cart<T> {
  @logged()
  add(item: T, count = 1) { list.forEach(x => x) }
  clear = () => {}
}
export const total =
  async (cart) => 1
Cart.prototype.old = function () {}
app.get('/cart', (request) => {})
;(function () { const api = { pay() {} } })()
"""
GO = """\
package shop
func (c *Cart[T]) Add(a, b int) {
    go func() {}()
}
var Pay = func(sum int) {}
"""
RUST = """\
impl<T> From<T> for Cart<T> {
    #[inline]
    /// Wraps.
    fn from(item: T) -> Self { todo!() }
}
cfg_net! {
    impl Cart { fn send(&self) {} }
}
"""
C = """\
#define TWICE(x) \\
    void x(void) {}
#ifdef WIDE
static long *total(const char *name, long n) {
#else
static int *total(const char *name, int n) {
#endif
    list_for_each(item, items) { n++; }
}
#if A
void pay(void) {}
#else
void pay(void) {}
#endif
#if 0
void dead(void) {
#endif
"""
CPP = """\
namespace shop {
template <class T>
T &Cart<T>::at(const Key &key, int n = 1) const { return x; }
struct Item { ~Item() {} bool operator()(int a) {} };
}
"""
C_SHARP = """\
namespace Shop;
class Cart {
    [Obsolete]
    void Add(ref int a, params Item[] items) {}
    int Size { get { return 1; } set; }
    int Twice => 2;
}
"""


@pytest.mark.parametrize(
    ("ending", "text", "expected"),
    [
        ("py", PYTHON, {"Cart.load(self,key,*more,rate)": (2, 6), "Cart.load.inner()": (5, 5),
                        "load()": (9, 9)}),
        ("ts", TYPESCRIPT, {"Cart.add(item,count)": (2, 3), "Cart.clear()": (4, 4),
                            "total(cart)": (6, 7), "Cart.old()": (8, 8),
                            "app.get '/cart'(request)": (9, 9), "api.pay()": (10, 10)}),
        ("js", "function f(a: ?T) {\n  return <p>Don't</p>\n}", {"f(a)": (1, 3)}),
        ("go", GO, {"Cart.Add(a,b)": (2, 4), "Pay(sum)": (5, 5)}),
        ("rs", RUST, {"<Cart as From<T>>.from(item)": (2, 4), "Cart.send(self)": (7, 7)}),
        ("c", C, {"total(char*,long)": (4, 9), "pay()": (11, 11), "pay()#2": (13, 13)}),
        ("hpp", CPP, {"shop.Cart.at(Key&,int)": (2, 3), "shop.Item.~Item()": (4, 4),
                      "shop.Item.operator()(int)": (4, 4)}),
        ("cs", C_SHARP, {"Cart.Add(int,Item[])": (3, 4), "Cart.Size.get()": (5, 5),
                         "Cart.Twice()": (6, 6)}),
        ("kt", "fun pay() {\n  go()\n}\n", {"pay": (1, 3)}),
    ],
    ids=lambda value: value if len(value) < 4 and isinstance(value, str) else "",
)  # fmt: skip
def test_methods_have_their_owner_their_decorators_and_their_end(ending, text, expected):
    found = methods(f"a.{ending}", text.encode())
    assert {method.signature: (method.first, method.last) for method in found} == expected


def test_a_decision_counts_for_the_nearest_method():
    text = b"function f(a) { a.map(x => x ? 1 : 2); function g() { if (a && b) {} } }"
    column = METHOD_COLUMNS.index("CyclomaticStrict")
    assert {m.name: m.values[column] for m in methods("a.js", text)} == {"f": 2, "g": 3}


@pytest.mark.parametrize("module", ["dataclasses", "functools", "contextlib"])
def test_pythons_methods_are_those_of_ast(module):
    content = Path(ast.__file__).with_name(f"{module}.py").read_bytes()
    expected = {
        (node.name, min(part.lineno for part in [node, *node.decorator_list]), node.end_lineno)
        for node in ast.walk(ast.parse(content))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    }
    assert {(m.name, m.first, m.last) for m in methods("a.py", content)} == expected


# Each line of a test is marked with `//t`.
@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("rs", 'fn a() {}\n#[cfg(test)] //t\nmod t { //t\n"}" //t\n} //t\nfn b() {}'),
        ("rs", "#[ignore] //t\n#[tokio::test] //t\nfn a() -> R<A, B> { //t\n} //t\nfn b() {}"),
        ("rs", "#[cfg(all(not(loom), test))] //t\nuse a::{b, c}; //t\nuse d;"),
        ("rs", "struct S {\n#[cfg(test)] //t\na: u8, //t\nb: u8,\n#[cfg(test)] c: u8 //t\n}"),
        ("rs", "mod a {\n#![cfg(test)] //t\nfn a() {} //t\nfn b() {} //t\n}\nfn c() {}"),
        ("rs", '#[cfg(not(test))]\nfn a() {}\n#[cfg(any(test, unix))]\nfn b() {}'),
        ("rs", '/*\n#[test]\n*/\nfn a() {}\n#[cfg(all(feature = "test", unix))]\nfn b() {}'),
        ("ts", "f()\nif (import.meta.vitest) { //t\nit() //t\n} //t\ng()"),
        ("zig", 'const tested = 1;\ntest "adds" { //t\n} //t'),
    ],
)  # fmt: skip
def test_inline_tests(ending, text):
    lines = text.encode().split(b"\n")
    found = [number for test in inline_tests(lines, f".{ending}") for number in test]
    assert found == [number for number, line in enumerate(lines, 1) if line.endswith(b"//t")]
