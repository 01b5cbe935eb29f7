"""A campaign's characters and their sheets."""
