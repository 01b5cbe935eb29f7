"""Play at a distance with no server: who is invited, and which device hosts them."""
