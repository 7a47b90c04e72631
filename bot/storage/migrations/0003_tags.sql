-- The JSON columns are rewritten by the Python step of the same number.

-- A process of the older release may still be running, and must not write weapons that have no tags.
-- The revision makes its cached campaigns stale, and the column's name stops it from reading or starting one.
UPDATE campaigns SET revision = revision + 1;
ALTER TABLE campaigns RENAME COLUMN d20s TO d20_tally;

-- When its channel was last told that it would be deleted for lying idle.
ALTER TABLE campaigns ADD COLUMN warned_at BIGINT;
