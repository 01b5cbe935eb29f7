"""Telling a request that is sent again from a new one, also across an upgrade."""
