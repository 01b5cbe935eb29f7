"""The contracts between the games and everything else."""
