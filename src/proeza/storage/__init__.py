"""The log and its projections in SQL, on SQLite or PostgreSQL."""
