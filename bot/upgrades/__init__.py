"""From older stored formats to newer ones, as plain JSON. Databases and campaign files both come through here."""
