"""Use cases. This layer owns the transaction, the clock and the secrets."""
