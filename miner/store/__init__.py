"""The SQLite file: opening it, its schema, and its rows."""
