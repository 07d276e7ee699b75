"""The label rules, their causes, and the one judge that applies them."""
