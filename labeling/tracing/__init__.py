"""Which lines are the fix, which commit brought the bug, and which releases held it."""
