"""A referee for role-playing games."""
