"""Voiding what was wrong, and erasing users' text. No entry ever leaves the log."""
