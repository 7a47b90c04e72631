-- Both databases run this file. Columns marked JSON are described in docs/data.md.

CREATE TABLE campaigns (
    id         BIGINT PRIMARY KEY,
    guild_id   BIGINT,            -- NULL in a direct message or the terminal
    channel_id BIGINT NOT NULL,   -- where it was started
    revision   BIGINT NOT NULL,   -- replaced by every write; a write that expects another one is rejected
    last_entry BIGINT NOT NULL,
    played_at  BIGINT NOT NULL,
    deleted_at BIGINT,
    setup      TEXT NOT NULL,     -- JSON
    encounter  TEXT,              -- JSON
    d20s       TEXT NOT NULL      -- JSON
);
CREATE INDEX campaigns_by_guild ON campaigns (guild_id);
CREATE INDEX campaigns_by_channel ON campaigns (channel_id);

CREATE TABLE channels (
    id          BIGINT PRIMARY KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE
);
CREATE INDEX channels_by_campaign ON channels (campaign_id);

CREATE TABLE characters (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    id          BIGINT NOT NULL,
    name_key    TEXT NOT NULL,
    body        TEXT NOT NULL,    -- JSON
    PRIMARY KEY (campaign_id, id),
    UNIQUE (campaign_id, name_key)
);

CREATE TABLE macros (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    user_id     BIGINT NOT NULL,
    name        TEXT NOT NULL,
    roll        TEXT NOT NULL,
    PRIMARY KEY (campaign_id, user_id, name)
);

CREATE TABLE entries (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    number      BIGINT NOT NULL,
    made_at     BIGINT NOT NULL,
    user_id     BIGINT,
    undone      BIGINT NOT NULL,
    body        TEXT NOT NULL,    -- JSON
    undo        TEXT,             -- JSON; NULL when there is nothing to take back
    PRIMARY KEY (campaign_id, number)
);

-- Which campaigns may hold a user's id, so that /forget need not read them all.
CREATE TABLE members (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    user_id     BIGINT NOT NULL,
    PRIMARY KEY (campaign_id, user_id)
);
CREATE INDEX members_by_user ON members (user_id);

-- Questions that wait for a button, such as "stun or lethal?".
CREATE TABLE questions (
    id          BIGINT PRIMARY KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    user_id     BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL,
    body        TEXT NOT NULL,    -- JSON
    upload      BYTEA
);
CREATE INDEX questions_by_campaign ON questions (campaign_id, user_id);

-- Interactions and clicks that have been applied, so that a second delivery is not.
CREATE TABLE receipts (
    id         BIGINT PRIMARY KEY,
    expires_at BIGINT NOT NULL
);

CREATE TABLE departures (
    guild_id BIGINT PRIMARY KEY,
    left_at  BIGINT NOT NULL
);

CREATE TABLE counters (
    name  TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);
