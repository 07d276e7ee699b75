"""How each ecosystem names its tests, and the code that is not a product's own."""

import re
from functools import lru_cache

_JVM = (".java", ".kt", ".scala", ".groovy", ".clj")
# Below this, folders are a package's name: com/example/ holds no examples.
_PACKAGE = re.compile(r"(?:/src/(?:[^/]+/)?(?:java|kotlin|scala|groovy)|(?=/(?:org|com|net|io)/))/")
_TEST_FOLDER = re.compile(r"(?i)/(?:tests?|__tests?(?:_\w+)?__|__mocks__|test-framework|testdata)/")
_TEST_MODULE = re.compile(
    r"""/(?:
        src/ (?: it | test[A-Z_-][^/]* | [a-z]\w*Test(?:[A-Z]\w*)? )  # Maven, Gradle, Android
        | [^/]*[a-zI]Tests | [^/]+\.(?:Tests?|Specs)(?:\.[^/]+)?  # Xcode, .NET
        | [^/]+[_-]tests | tests[_-][^/]+
        | (?: unit | integration | functional | system | smoke | i )[_-]?tests?
        | test[_-]?(?: suites? | cases | data | utils? | helpers? | fixtures )
        | e2e | cypress | __fixtures__ | step_definitions
    )/ | ^/(?: spec | x?t )/""",
    re.VERBOSE,
)
_TEST_FILE = re.compile(
    r"""(?: _(?:unit)?test | _tests | \.test | \.cy | [.-]e2e | _SUITE )\.
    | [._-]spec\.(?: [cm]?[jt]sx? | rb | cr | lua | exs | coffee )$ | \.Tests\.ps1$ | \.t$
    | ^test_.*\.(?: py | rb | sh )$ | ^test[_-].*\.[Rr]$ | ^tests?(?:_.*)?\.(?: cc? | cpp | h )$
    | ^(?: conftest\.py | tests\.py | tests?\.rs | test\.[cm]?[jt]s )$""",
    re.VERBOSE,
)
_TEST_CLASS = re.compile(
    r"""[a-z0-9](?: Tests? | TestCase | IT )\.(?: java|kt|scala|groovy|cs|vb|fs|php|swift|mm? )$
    | [a-z0-9]Spec\.(?: scala | groovy | hs )$""",
    re.VERBOSE,
)
_PRODUCT_FOLDER = re.compile(r"/src/(?:\w*[mM]ain|java)/|/Sources/")
_AUXILIARY_MODULE = re.compile(
    r"""(?i)/(?:
        node_modules | bower_components | jspm_packages | site-packages | \.yarn | \.mvn | \.?venv
        | _?vendor(?:ed)? | (?:third|3rd)[_-]?party | Godeps | (?-i:Pods) | Carthage
        | (?:[^/]*[_-])?(?:examples?|samples|demos?) | (?:examples?|samples)-[^/]*
        | generated[_-](?:src|sources?) | src-gen | gen-(?:java|cpp|py)
        | src/site | javadocs? | apidocs
        | bench(?:es|[_-]?suite)? | (?:[^/]*[._-])?(?:benchmarks|jmh) | __bench(?:marks?)?__
        | (?:oss-)?fuzz(?:ers?|ing)? | fuzz[_-]?(?:targets?|tests?) | playgrounds?
    )/
    # Deeper down, one `benchmark` is apt to be a tool that the product ships, as Lucene's is.
    | ^/(?: deps | docs? | sample | benchmark | example_[^/]* | \.github | \.ci | \.devcontainer )/
    """,
    re.VERBOSE,
)
_AUXILIARY_FOLDER = re.compile(r"/(?:examples|_*generated_*)/")
_AUXILIARY_FILE = re.compile(
    r"""(?i)(?:
        [.-]min\.[cm]?js | \.(?:bundle|chunk)\.js | [._]generated\.\w+ | ^zz_generated.*
        | \.pb(?:\.gw)?\.(?:go|cc|h|dart|swift) | _pb2(?:_grpc)?\.pyi? | _pb\.(?:js|rb|d\.ts)
        | \.(?:g|freezed)\.dart | \.(?:designer|g|g\.i)\.cs
        | ^(?:gradlew|mvnw)(?:\.bat|\.cmd)? | \.gradle\.kts
        | ^(?: ltmain\.sh | install-sh | depcomp | missing )
        | ^(?: jquery(?:[.-]ui)? | scriptaculous | modernizr | mootools )(?:-\d.*)?\.js
        | ^(?: angular | backbone | bootstrap | d3 | dojo | lodash | prototype | react | underscore
            | vue )-\d.*\.js
        | ^(?: bench | fuzz )(?:_\w+)?\.(?: cc? | cpp | h | go | rs )
        | _(?: bench | benchmark | fuzz | fuzzer )\.(?: cc? | cpp | h | go | rs )
        | \.(?: bench | benchmark | fuzz | stories )\.[cm]?[jt]sx?
    )$""",
    re.VERBOSE,
)
# What packages, checks and releases the product. A setup.py deeper down may be part of it.
_TOOLING = re.compile(
    r"""^(?: (?: setup | noxfile | versioneer )\.py$ | ci/
        | (?: scripts? | tools | bin )/(?: make[_-] )? release[\w-]*(?: \.\w+ )?$ )
    | (?: ^ | / ) (?: brew | [Hh]omebrew\w* ) /[^/]+\.rb$
    | (?: ^ | / ) (?: rollup | rolldown | webpack | vite | vitest | jest | babel | eslint | tsup )
        (?: \.\w+ )? \.config\.[cm]?[jt]s$""",
    re.VERBOSE,
)
_JAVASCRIPT = (".js", ".mjs", ".cjs")

_LONGEST_HEADER = 4096
_MINIFIED_LINE = 150  # characters, on average
# Comments, and the lines that may stand among them before a file's first definition.
_HEADER = re.compile(
    rb"""(?: \s+ | /\*.*?\*/ | \(\*.*?\*\) | \{-.*?-\} | \"\"\".*?\"\"\" | \xef\xbb\xbf
        | (?: // | \# | -- | ; | % | ! | ' | <\?php | (?:package|import|using)\b | @ ) [^\n]*
    )*+""",
    re.VERBOSE | re.DOTALL,
)
_GENERATED = re.compile(
    rb"""(?: ^ | \n ) [^\w\n]* (?:
        generated\b (?<=@generated) | (?<=@)[\w.]+\.generated\b
        | auto-?generated\ ?/?>
        | (?-i: Generated | GENERATED ) \ (?: by | from | with | code | file | automatically )\b
        | (?: auto[\ -]?(?:matically\ )? | code\ | machine[\ -] ) generated
            (?: \ (?: by | from | with | code | file )\b | [^\w\n]* (?: \n | do\ not ) )
        | a\ bison\ parser | a\ lexical\ scanner\ generated | (?<=\$)ANTLR\ \d
    )
    | \b (?: this | following ) \ (?: source\ )? (?: file | code | class | source | module )
        \ (?: is | was | has\ been ) \ (?: an?\ )? (?: auto[\ -]?(?:matically\ )? | machine[\ -] )?
        generated\b (?! \ (?: when | if | for\ each | at\ run ) )
    | generated\b [^\n]{0,200} (?: \n [^\n]{0,80} )? \b do (?: \ not | n't )
        \ (?: edit | modify\ (?: this\ file | by\ hand ) )
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_test_path(path: str) -> bool:
    folder, module, name = _parts(path)
    return bool(
        _has(_TEST_FOLDER, folder)
        or _has(_TEST_MODULE, module)
        or _TEST_FILE.search(name)
        or (name.endswith((".rb", *_JAVASCRIPT)) and "/spec/" in folder)
        # The product may well have a ChiSquareTest.
        or (not _has(_PRODUCT_FOLDER, folder) and _TEST_CLASS.search(name))
    )


def is_auxiliary_path(path: str) -> bool:
    """Whether the path is that of generated, minified, vendored or sample code, or a benchmark.

    Fuzz targets, playgrounds and the scripts that package the product count too.
    """
    folder, module, name = _parts(path)
    return bool(
        _has(_AUXILIARY_MODULE, module)
        or _has(_AUXILIARY_FOLDER, folder)
        or _TOOLING.search(path)
        or (name.endswith((".d.ts", *_JAVASCRIPT)) and "/dist/" in folder)
        or (not name.endswith(".java") and _AUXILIARY_FILE.search(name))
    )


def is_machine_made(ending: str, content: bytes) -> bool:
    """Whether a file's opening comments, or the shape of its text, show that no one wrote it."""
    start = content[:_LONGEST_HEADER]
    if ending == ".ts" and start.startswith(b"<?xml"):  # Qt's translations
        return True
    if b"\0" in start[:1024] and not start.startswith((b"\xff\xfe", b"\xfe\xff")):
        return True
    if ending in _JAVASCRIPT and (
        len(content) > _MINIFIED_LINE * (content.count(b"\n") + content.count(b"\r") + 1)
        or b"\n//# sourceMappingURL=" in content[-300:]
    ):
        return True
    if not _names_a_generator(start):
        return False
    header = _HEADER.match(start)
    return bool(header and _names_a_generator(header[0]) and _GENERATED.search(header[0]))


def _names_a_generator(text: bytes) -> bool:
    """A quick look, which spares the patterns nearly every file."""
    lowered = text.lower()
    return b"generated" in lowered or b"$antlr" in lowered or b"a bison" in lowered


def _parts(path: str) -> tuple[str, str, str]:
    """The folder, the part of it that is no package's name, and the file's name."""
    folder, _, name = f"/{path}".rpartition("/")
    folder += "/"
    package = _PACKAGE.search(folder) if name.endswith(_JVM) else None
    return folder, folder[: package.end()] if package else folder, name


@lru_cache(maxsize=4096)
def _has(pattern: re.Pattern[str], folder: str) -> bool:
    return bool(pattern.search(folder))
