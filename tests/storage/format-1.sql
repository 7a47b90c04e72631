-- A database as format 1 wrote it, with the buttons of its messages. Never edit or regenerate it.
-- Look = t1:details:1124467659135470211:9
-- Roll again = t1:again:1124467659135470211:9
-- Next turn = t1:next:1124467659135470211:1:2
-- Roll save = t1:save:1124467659135470211:1100
-- Hero point: Knight = t1:reroll:1124467659135470211:12:1
-- Ogre = t1:answer:1124467659135470211:2237372971625069543:0
PRAGMA application_id = 1416590695;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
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
INSERT INTO "campaigns" VALUES(1124467659135470211,1,10,4447783439771504116,12,1800000000,NULL,'{"name":"Main","system":"mm3e","options":{"saves":"player"},"gms":[700000001],"pending":[{"id":1100,"target":1,"blow":{"bonus":3,"type":null,"save":0,"traits":{"penetrating":1}},"attacker":2,"secret":true}]}','{"seats":[{"character":2,"score":15,"bonus":-1,"joined":1},{"character":1,"score":9,"bonus":0,"joined":2}],"round":1,"turn":2}','{"open":[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0],"secret":[0,0,0,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]}');
CREATE TABLE channels (
    id          BIGINT PRIMARY KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE
);
INSERT INTO "channels" VALUES(10,1124467659135470211);
CREATE TABLE characters (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    id          BIGINT NOT NULL,
    name_key    TEXT NOT NULL,
    body        TEXT NOT NULL,    -- JSON
    PRIMARY KEY (campaign_id, id),
    UNIQUE (campaign_id, name_key)
);
INSERT INTO "characters" VALUES(1124467659135470211,1,'knight','{"id":1,"name":"Knight","sheet":{"toughness":6,"fort":null,"natural":0,"ac":null,"defense":14,"dodge":0,"initiative":0,"traits":{"hero":2},"weapons":[{"name":"sword","damage":"1d8+3","mean":"15/2","type":null,"hit":6,"traits":{}}]},"owner":700000002,"hidden":false,"offstage":false,"damage":{"mm3e":{"bruised":1,"dazed":1}},"effects":[{"name":"prone","rounds":5,"anchor":null,"system":null,"own_turn":false},{"name":"dazed","rounds":1,"anchor":[-15,1,1],"system":"mm3e","own_turn":true}]}');
INSERT INTO "characters" VALUES(1124467659135470211,2,'ogre','{"id":2,"name":"Ogre","sheet":{"toughness":null,"fort":6,"natural":5,"ac":16,"defense":null,"dodge":0,"initiative":-1,"traits":{},"weapons":[{"name":"greatclub","damage":"2d8+7","mean":"16","type":null,"hit":8,"traits":{}},{"name":"javelin","damage":"1d8+5","mean":"19/2","type":null,"hit":1,"traits":{}}]},"owner":null,"hidden":true,"offstage":false,"damage":{},"effects":[]}');
CREATE TABLE counters (
    name  TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);
CREATE TABLE departures (
    guild_id BIGINT PRIMARY KEY,
    left_at  BIGINT NOT NULL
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
INSERT INTO "entries" VALUES(1124467659135470211,1,1800000000,700000001,0,'{"summary":"Changed the GM","working":"","subjects":[],"details":null,"again":null}','{"characters":[],"setup":{"name":"Main","system":"save","options":{},"gms":[],"pending":[]},"encounter":null,"macros":[],"bindings":[],"created":null,"deleted":null,"chances":[]}');
INSERT INTO "entries" VALUES(1124467659135470211,2,1800000000,700000001,0,'{"summary":"System set to mm3e","working":"","subjects":[],"details":null,"again":null}','{"characters":[],"setup":{"name":"Main","system":"save","options":{},"gms":[700000001],"pending":[]},"encounter":null,"macros":[],"bindings":[],"created":null,"deleted":null,"chances":[]}');
INSERT INTO "entries" VALUES(1124467659135470211,3,1800000000,700000001,0,'{"summary":"House rule: saves player","working":"","subjects":[],"details":null,"again":null}','{"characters":[],"setup":{"name":"Main","system":"mm3e","options":{},"gms":[700000001],"pending":[]},"encounter":null,"macros":[],"bindings":[],"created":null,"deleted":null,"chances":[]}');
INSERT INTO "entries" VALUES(1124467659135470211,4,1800000000,700000001,0,'{"summary":"Added Knight","working":"","subjects":[1],"details":null,"again":null}','{"characters":[[1,null]],"setup":null,"encounter":null,"macros":[],"bindings":[],"created":null,"deleted":null,"chances":[]}');
INSERT INTO "entries" VALUES(1124467659135470211,5,1800000000,700000001,0,'{"summary":"Armed Knight","working":"sword","subjects":[1],"details":null,"again":null}','{"characters":[[1,{"id":1,"name":"Knight","sheet":{"toughness":6,"fort":null,"natural":0,"ac":null,"defense":14,"dodge":0,"initiative":0,"traits":{"hero":2},"weapons":[]},"owner":700000002,"hidden":false,"offstage":false,"damage":{},"effects":[]}]],"setup":null,"encounter":null,"macros":[],"bindings":[],"created":null,"deleted":null,"chances":[]}');
INSERT INTO "entries" VALUES(1124467659135470211,6,1800000000,700000001,0,'{"summary":"Added Ogre","working":"","subjects":[2],"details":"Added Ogre\nhidden\nToughness 11 (Fort +6, natural +5) · Defense 11 (AC 16 less natural) · init -1\ngreatclub 2d8+7 → +16, hit +8\njavelin 1d8+5 → +9, hit +1\nCopied from the bestiary.","again":null}','{"characters":[[2,null]],"setup":null,"encounter":null,"macros":[],"bindings":[],"created":null,"deleted":null,"chances":[]}');
INSERT INTO "entries" VALUES(1124467659135470211,7,1800000000,700000001,0,'{"summary":"Knight: prone","working":"","subjects":[1],"details":null,"again":null}','{"characters":[[1,{"id":1,"name":"Knight","sheet":{"toughness":6,"fort":null,"natural":0,"ac":null,"defense":14,"dodge":0,"initiative":0,"traits":{"hero":2},"weapons":[{"name":"sword","damage":"1d8+3","mean":"15/2","type":null,"hit":6,"traits":{}}]},"owner":700000002,"hidden":false,"offstage":false,"damage":{},"effects":[]}]],"setup":null,"encounter":null,"macros":[],"bindings":[],"created":null,"deleted":null,"chances":[]}');
INSERT INTO "entries" VALUES(1124467659135470211,8,1800000000,700000001,0,'{"summary":"Saved a macro","working":"","subjects":[],"details":null,"again":null}','{"characters":[],"setup":null,"encounter":null,"macros":[[700000001,"stealth",null]],"bindings":[],"created":null,"deleted":null,"chances":[]}');
INSERT INTO "entries" VALUES(1124467659135470211,9,1800000000,700000001,0,'{"summary":"A secret roll","working":"secret 1d20+7 # stealth = 11","subjects":[],"details":"stealth: 11\nsecret 1d20+7\n1d20 (4) + 7 = 11","again":"secret 1d20+7 # stealth"}',NULL);
INSERT INTO "entries" VALUES(1124467659135470211,10,1800000000,700000001,0,'{"summary":"Initiative starts","working":"","subjects":[2],"details":"Round 1: Ogre''s turn\nInitiative starts\n▶ 15 Ogre · entered\n9 Knight · entered\nOgre is up.\nThen: Knight.","again":null}','{"characters":[],"setup":null,"encounter":[null],"macros":[],"bindings":[],"created":null,"deleted":null,"chances":[]}');
INSERT INTO "entries" VALUES(1124467659135470211,11,1800000000,700000001,0,'{"summary":"Attack by Ogre → Knight: save to roll","working":"+3","subjects":[1,2],"details":"Knight: save to roll\nOgre attacks\nDamage: +3 damage, penetrating 1\nSave to roll. It hits. The owner or the GM rolls with /save.\nKnight now: prone (5 rounds)","again":null}','{"characters":[],"setup":{"name":"Main","system":"mm3e","options":{"saves":"player"},"gms":[700000001],"pending":[]},"encounter":null,"macros":[],"bindings":[],"created":null,"deleted":null,"chances":[]}');
INSERT INTO "entries" VALUES(1124467659135470211,12,1800000000,700000001,0,'{"summary":"Attack → Knight: dazed","working":"+5, entered 12 vs DC 20","subjects":[1],"details":null,"again":null}','{"characters":[[1,{"id":1,"name":"Knight","sheet":{"toughness":6,"fort":null,"natural":0,"ac":null,"defense":14,"dodge":0,"initiative":0,"traits":{"hero":2},"weapons":[{"name":"sword","damage":"1d8+3","mean":"15/2","type":null,"hit":6,"traits":{}}]},"owner":700000002,"hidden":false,"offstage":false,"damage":{},"effects":[{"name":"prone","rounds":5,"anchor":null,"system":null,"own_turn":false}]}]],"setup":null,"encounter":null,"macros":[],"bindings":[],"created":null,"deleted":null,"chances":[{"entry":12,"before":{"id":1,"name":"Knight","sheet":{"toughness":6,"fort":null,"natural":0,"ac":null,"defense":14,"dodge":0,"initiative":0,"traits":{"hero":2},"weapons":[{"name":"sword","damage":"1d8+3","mean":"15/2","type":null,"hit":6,"traits":{}}]},"owner":700000002,"hidden":false,"offstage":false,"damage":{},"effects":[{"name":"prone","rounds":5,"anchor":null,"system":null,"own_turn":false}]},"blow":{"bonus":5,"type":null,"save":0,"traits":{}},"face":6,"attacker":null,"secret":false}]}');
CREATE TABLE macros (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    user_id     BIGINT NOT NULL,
    name        TEXT NOT NULL,
    roll        TEXT NOT NULL,
    PRIMARY KEY (campaign_id, user_id, name)
);
INSERT INTO "macros" VALUES(1124467659135470211,700000001,'stealth','secret 1d20+7');
CREATE TABLE members (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    user_id     BIGINT NOT NULL,
    PRIMARY KEY (campaign_id, user_id)
);
INSERT INTO "members" VALUES(1124467659135470211,700000001);
INSERT INTO "members" VALUES(1124467659135470211,700000002);
CREATE TABLE questions (
    id          BIGINT PRIMARY KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    user_id     BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL,
    body        TEXT NOT NULL,    -- JSON
    upload      BYTEA
);
INSERT INTO "questions" VALUES(2237372971625069543,1124467659135470211,700000001,1800604800,'{"command": "status", "lines": ["\"Ogre\""]}',NULL);
CREATE TABLE receipts (
    id         BIGINT PRIMARY KEY,
    expires_at BIGINT NOT NULL
);
CREATE INDEX campaigns_by_guild ON campaigns (guild_id);
CREATE INDEX campaigns_by_channel ON campaigns (channel_id);
CREATE INDEX channels_by_campaign ON channels (campaign_id);
CREATE INDEX members_by_user ON members (user_id);
CREATE INDEX questions_by_campaign ON questions (campaign_id, user_id);
COMMIT;
