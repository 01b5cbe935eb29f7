"""Play at a distance: the narrator's browser answers friends' phones through Nostr relays.

Python decides and renders. `static/distance/` encrypts and carries, and is all that a phone runs.
"""
