from experiments.datasets import read_datasets


def identities(folder, *releases, header="File,"):
    for number, paths in enumerate(releases, 1):
        rows = "".join(f"{path}{',' * bool(path)}7,1,0\n" for path in paths)
        (folder / f"p-{number}.0.csv").write_text(f"{header}loc,HeuBug,RealBug\n{rows}")
    return [dataset.identities for dataset in read_datasets([folder])[0]]


def test_moves_are_followed_by_the_longest_ending_that_is_unique(tmp_path):
    first = ("core/a/Util.java", "core/b/Util.java", "core/Main.java")
    moved = ("client/a/Util.java", "broker/b/Util.java", "Main.java")
    again = ("x/client/a/Util.java", *moved[1:])
    assert identities(tmp_path, first, moved, again) == [first] * 3


def test_a_namesake_of_a_file_that_stays_and_a_doubtful_move_are_other_files(tmp_path):
    first, second = ("a/A.java", "a/B.java"), ("a/A.java", "b/A.java", "b/B.java", "c/B.java")
    assert identities(tmp_path, first, second) == [first, second]


def test_rows_without_paths_are_all_different_files(tmp_path):
    first, second = identities(tmp_path, [""] * 3, [""] * 3, header="")
    assert len({*first, *second}) == 6
