"""The web door: pages for phones, and a JSON API."""
