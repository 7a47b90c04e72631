-- The JSON columns are rewritten by the Python step of the same number.

ALTER TABLE campaigns ADD COLUMN open_rolls TEXT;

-- The characters that a user keeps for any campaign.
CREATE TABLE library (
    user_id  BIGINT NOT NULL,
    name_key TEXT NOT NULL,
    name     TEXT NOT NULL,
    body     TEXT NOT NULL,       -- JSON
    PRIMARY KEY (user_id, name_key)
);

-- A process of the older release may still be running, and must not write its JSON among the new.
-- The revision makes its cached campaigns stale, and the column's name stops it from reading or starting one.
UPDATE campaigns SET revision = revision + 1;
ALTER TABLE campaigns RENAME COLUMN setup TO charter;

-- Servers that Discord has listed the bot in. Format 1 also took a server that had only the commands for departed,
-- so none of its departures can be trusted with a purge.
DROP TABLE departures;
CREATE TABLE servers (
    id      BIGINT PRIMARY KEY,
    left_at BIGINT               -- NULL while the bot is there
);

-- The message that shows each campaign's running fight.
CREATE TABLE trackers (
    campaign_id BIGINT PRIMARY KEY REFERENCES campaigns (id) ON DELETE CASCADE,
    fight       BIGINT NOT NULL,
    channel_id  BIGINT NOT NULL,
    message_id  BIGINT           -- NULL once someone has deleted it
);
