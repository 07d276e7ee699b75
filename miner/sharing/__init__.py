"""A copy of the database that names nobody."""
