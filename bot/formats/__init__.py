"""Characters in and out: stat blocks, spreadsheets, the campaign file, and the bestiary."""
