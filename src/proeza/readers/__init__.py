"""Files and pastes, as people really save them, to plain text, rows and rolls."""
