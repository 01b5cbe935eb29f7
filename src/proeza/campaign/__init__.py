"""A campaign as an append-only log: commands, entries, state, views and proof. All pure."""
