"""The filter paper's three studies: how noisy labels are, what that costs, what filters win."""
