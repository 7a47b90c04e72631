"""What the parts of a line mean under a ruleset. Nothing here knows a campaign, so files are read the same way."""
