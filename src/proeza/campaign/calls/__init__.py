"""Throws in a campaign: calling for them, answering them and publishing their outcomes."""
