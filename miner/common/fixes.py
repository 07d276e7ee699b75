"""What a fix looks like by default, to the label rules and to the checks of a project alike."""

KEYWORDS = ("fix", "fixes", "fixed", "fixing", "bug", "bugs", "bugfix", "defect", "defects")
MOST_FILES = 30  # a commit that changes more of the product's files is a sweep, not a fix
