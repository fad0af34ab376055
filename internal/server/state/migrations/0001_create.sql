CREATE TABLE conversations (
    id      text PRIMARY KEY,
    owner   text NOT NULL,
    title   text NOT NULL DEFAULT '',
    updated timestamptz NOT NULL DEFAULT now(),
    -- The turn lock. It binds while the advisory lock numbered holder is held.
    holder  bigint,
    -- With holder, names the latest holding, so that an earlier holder can write no more.
    turn    bigint NOT NULL
);
CREATE INDEX ON conversations (owner);
CREATE INDEX ON conversations (holder) WHERE holder IS NOT NULL;

CREATE TABLE records (
    conversation text REFERENCES conversations ON DELETE CASCADE,
    position     integer,
    record       bytea NOT NULL, -- JSON, as a line of the log in files
    PRIMARY KEY (conversation, position)
);

CREATE TABLE images (
    conversation text REFERENCES conversations ON DELETE CASCADE,
    digest       text,
    data         bytea NOT NULL,
    PRIMARY KEY (conversation, digest)
);

CREATE UNLOGGED TABLE rate_windows (
    client text PRIMARY KEY,
    hits   bigint NOT NULL,
    ends   timestamptz NOT NULL
);

-- A running turn of a client's. It counts for as long as a turn lock would bind.
CREATE UNLOGGED TABLE slots (
    holder bigint,
    turn   bigint,
    client text NOT NULL,
    PRIMARY KEY (holder, turn)
);
CREATE INDEX ON slots (client);

CREATE TABLE spending (
    owner text,
    day   date,
    usd   double precision NOT NULL,
    PRIMARY KEY (owner, day)
);

CREATE TABLE audit (
    id    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    ts    timestamptz NOT NULL,
    entry jsonb NOT NULL
);
CREATE INDEX ON audit (ts);

CREATE TABLE saved (
    batch text NOT NULL,
    mcp   text NOT NULL,
    env   text NOT NULL
);
INSERT INTO saved VALUES ('', '', '');
