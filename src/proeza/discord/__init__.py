"""The Discord door. Only `bot` and `exchange` need hikari."""
