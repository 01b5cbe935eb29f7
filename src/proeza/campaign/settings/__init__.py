"""Creating a campaign, and changing its game, house rules and settings."""
