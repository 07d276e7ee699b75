"""Which file endings and interpreters are those of a programming language."""

import re
from functools import cache, lru_cache
from posixpath import splitext

# Pygments lists every language's endings, but does not say which languages are for programming.
# These modules of its lexers are for data, prose, styles, schemas, builds and transcripts.
_OTHER_MODULES = """
    ambient archetype asc asn1 bare bdd bibtex bitbake capnproto cddl configs console css dalvik
    data devicetree diff dns email esoteric gcodelexer grammar_notation graphql graphviz html
    installers jmespath json5 ldap lilypond make markup minecraft numbair parsers rdf rnc roboconf
    scdoc sgf smithy special templates testing textfmts typoscript typst ul4 usd webidl wowtoc yang
"""
# These belong to a language, but far more often to something else.
_OTHER_ENDINGS = """
    alg ans art b bc be bug bzl cdf cdl cml cp cps cpy def do eps exec explain gemspec geo gradle
    graph hdp hxml icon idl inf jbst lid load m2 mac mask max mo mod mos ms msc mt n nb nc nl orc
    pack pan pidl plt pml pr prm pro proc proto ps psi py2tb py3tb pytb rd rout rpf rsl run scd sig
    sl sla slim sp spice st thrift ti tlb tst u xmi
"""
_MORE_ENDINGS = """
    astro cfc cfm cginc cts erb f08 f77 f95 flex for g4 glsl hack inl javacc jflex jj jjt jsp jspx
    l lex metal mts odin phtml pkb pks plsql razor rl svelte tcc vue y yy
"""
# Those that Pygments does not know by these names.
_INTERPRETERS = """
    ash=sh bb=clj bun=js dash=sh deno=ts escript=erl expect=tcl guile=scm jruby=rb jython=py
    luajit=lua node=js nodejs=js pypy=py rscript=r runghc=hs runhaskell=hs sbcl=lisp tclsh=tcl
    ts-node=ts uv=py wish=tcl
"""
_FIRST_LINE = re.compile(
    rb"""(?:\xef\xbb\xbf)? \#! [ \t]* (?:\S*/)?
    (?: env [ \t]+ (?: (?: -\S* | \w+=\S* ) [ \t]+ )* (?:\S*/)? )?
    ([A-Za-z][A-Za-z_-]*)""",
    re.VERBOSE,
)


@cache
def source_endings() -> frozenset[str]:
    """In lower case, each with its dot."""
    found = {ending for _, endings in _languages() for ending in endings}
    return frozenset(f".{ending}" for ending in found.union(_MORE_ENDINGS.split()))


@lru_cache(2**14)
def ending_of(path: str) -> str:
    """A path's ending in lower case, such as ".py"."""
    return splitext(path)[1].lower()


def script_ending(content: bytes) -> str:
    """The ending of the language that a script's first line names; "" if it is no script."""
    if not (found := _FIRST_LINE.match(content[:200])):
        return ""
    ending = _usual_endings().get(found[1].decode().lower())
    return f".{ending}" if ending else ""


@cache
def _usual_endings() -> dict[str, str]:
    usual = {name: endings[0] for names, endings in _languages() if endings for name in names}
    return usual | dict(pair.split("=") for pair in _INTERPRETERS.split())


@cache
def _languages() -> list[tuple[tuple[str, ...], list[str]]]:
    """Each programming language's names and endings."""
    from pygments.lexers import LEXERS

    modules, others = set(_OTHER_MODULES.split()), set(_OTHER_ENDINGS.split())
    found = []
    for module, _, names, patterns, _ in LEXERS.values():
        if module.rpartition(".")[2] not in modules:
            endings = (p[2:].lower() for p in patterns if re.fullmatch(r"\*\.[\w+]+", p))
            found.append((names, [ending for ending in endings if ending not in others]))
    return found
