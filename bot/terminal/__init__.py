"""`toughness play`: the same game in a terminal, as the GM."""
