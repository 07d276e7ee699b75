import pytest

from miner.history.paths import PathRules, is_common_language
from miner.project import Project

RULES = PathRules(Project(key="P"))


def sorted_by(rule, yes, no):
    assert [path for path in (yes + " " + no).split() if rule(path)] == yes.split()


def test_every_programming_language_is_source():
    sorted_by(
        RULES.is_source,
        "a.clj a.cljs a.ex a.erl a.hs a.ml a.lua a.pl a.pm a.R a.jl a.dart a.zig a.F90 a.m a.mm "
        "a.fs a.vb a.sh a.ps1 a.vue a.svelte a.mjs a.kts a.sol a.cu a.jj a.y a.jsp a.el a.pyx",
        "a.md a.txt a.xml a.json a.yml a.properties a.html a.css a.png a.jar a.csv a.toml go.mod "
        "a.gradle a.po a.mo a.svg a.lock a.patch a.cmake a.rst a.pro a.ini .py a.java/README",
    )


def test_tests_follow_each_ecosystems_convention():
    sorted_by(
        RULES.is_test,
        "src/test/java/A.java app/src/androidTest/A.kt src/commonTest/kotlin/A.kt src/it/A.scala "
        "src/testFixtures/java/A.java src/integration-test/A.java spec/helper.rb a/b_spec.rb "
        "a/b.spec.tsx a/b.test.js a_test.go Shop.UnitTests/A.cs ShopUITests/A.swift Tests/A.swift "
        "t/basic.t a/conftest.py a/test_b.py a/tests.py src/CartTest.java a_unittest.cc "
        "src/tests.c a/tests_impl.h "
        "a_SUITE.erl cypress/a.js shop-tests/src/main/java/A.java src/test-framework/A.java",
        "src/main/java/stat/ChiSquareTest.java src/java/stat/GTest.java src/Contest.java "
        "src/main/java/org/a/spec/KeySpec.java latest/a.py attestation/a.go lib/rspec/a.rb "
        "openapi/spec/a.go api_spec.py src/main/java/org/a/t/A.java src/testimony/a.c "
        "src/SpeedTest/index.js src/core/org/a/TestElement.java",
    )


def test_auxiliary_code_is_known_by_its_path():
    sorted_by(
        RULES.is_auxiliary,
        "a/node_modules/b.js vendor/a.go third_party/a.cc a.min.js dist/a.js a.pb.go a_pb2.py "
        "A.Designer.cs examples/a.py shop-samples/src/main/java/A.java src/demo/org/a/A.java "
        "src/main/java/examples/A.java gradlew js/jquery-1.4.2.js src/__generated__/a.ts",
        "src/main/java/com/example/demo/A.java src/com/example/A.java external/kafka/A.java "
        "src/main/java/org/a/vendor/A.java stats/sample/a.py admin.js dist/a.go pkg/pods/a.go",
    )


def test_packaging_and_release_scripts_are_not_the_product():
    sorted_by(
        RULES.is_auxiliary,
        "setup.py noxfile.py ci/install.sh scripts/make-release.py a/rollup.config.ts "
        "pkg/brew/shop.rb",
        "shop/setup.py shop/ci/a.py scripts/import.py shop/release.py src/app.config.ts",
    )


def test_benchmarks_fuzz_targets_and_playgrounds_are_not_the_product():
    sorted_by(
        lambda path: RULES.is_auxiliary(path) or RULES.is_test(path),
        "benches/a.rs crates/a/benches/b.rs benchmark/a.js src/jmh/java/A.java src/bench.c "
        "shop-benchmarks/src/main/java/A.java a/fuzz/fuzz_targets/b.rs playground/a/b.js "
        "src/a/bench_impl.h a_fuzzer.cc a_benchmark.cc a.bench.ts a.stories.tsx "
        "Shop.Benchmarks/A.cs tests-build/src/a.rs src/__tests_dts__/a.ts",
        "src/workbench/a.ts src/fuzzy/a.c src/fuzzy.c shop/fuzz.py src/redis-benchmark.c "
        "contrib/benchmark/src/java/org/a/A.java src/main/java/org/a/bench/A.java lib/benchmark.rb",
    )


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [(["*.md"], ["a.md"]), (["default", "*.md", "!*.sh"], ["a.md", "a.py"])],
)
def test_patterns_replace_or_amend_the_default(patterns, expected):
    project = Project(key="P").updated({"source_paths": patterns})
    assert list(filter(PathRules(project).is_source, ["a.md", "a.py", "a.sh"])) == expected
    assert is_common_language(project, "a.md")
    assert not is_common_language(Project(key="P"), "a.sh")
