-- Package database translates this for PostgreSQL.
-- Times are Unix microseconds. Secrets are stored as SHA-256 hashes.

-- It is part of every feed's epoch, so a new one makes every copy start again.
CREATE TABLE identity (id TEXT NOT NULL);

CREATE TABLE accounts (
	id   TEXT PRIMARY KEY,
	name TEXT NOT NULL UNIQUE
) WITHOUT ROWID;

CREATE TABLE members (
	id         TEXT PRIMARY KEY,
	account_id TEXT NOT NULL REFERENCES accounts,
	name       TEXT NOT NULL,
	joined     BIGINT NOT NULL,
	removed    BOOLEAN NOT NULL DEFAULT FALSE
) WITHOUT ROWID;
CREATE INDEX members_account ON members (account_id);

CREATE TABLE keys (
	hash      TEXT PRIMARY KEY,
	id        TEXT NOT NULL,
	member_id TEXT NOT NULL REFERENCES members,
	name      TEXT NOT NULL,
	read_only BOOLEAN NOT NULL,
	created   BIGINT NOT NULL
) WITHOUT ROWID;
CREATE INDEX keys_member ON keys (member_id);

CREATE TABLE codes (
	hash         TEXT PRIMARY KEY,
	id           TEXT NOT NULL,
	kind         TEXT NOT NULL,
	account_id   TEXT NOT NULL REFERENCES accounts,
	creator_id   TEXT NOT NULL, -- empty for the operator
	workspace_id TEXT NOT NULL, -- empty for an invite
	member_id    TEXT NOT NULL, -- empty unless it re-admits one
	name         TEXT NOT NULL,
	expires      BIGINT NOT NULL,
	state        TEXT NOT NULL  -- open, used or revoked
) WITHOUT ROWID;
CREATE INDEX codes_account ON codes (account_id);

CREATE TABLE guesses (
	source   TEXT PRIMARY KEY,
	since    BIGINT NOT NULL,
	failures INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE workspaces (
	id         TEXT PRIMARY KEY,
	account_id TEXT NOT NULL REFERENCES accounts,
	name       TEXT NOT NULL,
	pipeline   TEXT NOT NULL,             -- empty unless it is a pipeline's now
	created    BIGINT NOT NULL,
	seq        BIGINT NOT NULL DEFAULT 0, -- of the latest change
	swept      BIGINT NOT NULL DEFAULT 0  -- when unused facts were last looked for
) WITHOUT ROWID;
CREATE INDEX workspaces_account ON workspaces (account_id, pipeline);

-- A repo's rows are a stack: the deepest is its binding, the rest its way back.
CREATE TABLE bindings (
	account_id   TEXT NOT NULL REFERENCES accounts,
	repo         TEXT NOT NULL,
	depth        INTEGER NOT NULL,
	workspace_id TEXT NOT NULL REFERENCES workspaces,
	environment  TEXT NOT NULL,
	PRIMARY KEY (account_id, repo, depth)
) WITHOUT ROWID;
CREATE INDEX bindings_workspace ON bindings (workspace_id);

CREATE TABLE aliases (
	account_id TEXT NOT NULL REFERENCES accounts,
	former     TEXT NOT NULL,
	repo       TEXT NOT NULL,
	PRIMARY KEY (account_id, former)
) WITHOUT ROWID;

CREATE TABLE guests (
	member_id    TEXT NOT NULL REFERENCES members,
	workspace_id TEXT NOT NULL REFERENCES workspaces,
	joined       BIGINT NOT NULL,
	PRIMARY KEY (member_id, workspace_id)
) WITHOUT ROWID;
CREATE INDEX guests_workspace ON guests (workspace_id);

CREATE TABLE guest_bindings (
	member_id    TEXT NOT NULL,
	repo         TEXT NOT NULL,
	workspace_id TEXT NOT NULL,
	PRIMARY KEY (member_id, repo),
	FOREIGN KEY (member_id, workspace_id) REFERENCES guests ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE items (
	workspace_id TEXT NOT NULL REFERENCES workspaces,
	id           TEXT NOT NULL,
	seq          BIGINT NOT NULL,
	origin       TEXT NOT NULL,    -- the workspace that it and its copies began in
	author_id    TEXT NOT NULL,
	private      BOOLEAN NOT NULL,
	was_shared   BOOLEAN NOT NULL, -- so others' copies may hold it
	rejected     BOOLEAN NOT NULL,
	deleted      BOOLEAN NOT NULL DEFAULT FALSE,
	text_key     TEXT NOT NULL,
	repo         TEXT NOT NULL,
	time         BIGINT NOT NULL,
	body         TEXT NOT NULL,    -- the item as JSON; empty once deleted
	PRIMARY KEY (workspace_id, id)
);
CREATE INDEX items_seq ON items (workspace_id, seq);
CREATE INDEX items_text ON items (workspace_id, text_key);
CREATE INDEX items_time ON items (workspace_id, time, id);

-- Edges and item: evidence, by their target.
CREATE TABLE links (
	workspace_id TEXT NOT NULL,
	to_id        TEXT NOT NULL,
	kind         TEXT NOT NULL,
	from_id      TEXT NOT NULL,
	PRIMARY KEY (workspace_id, to_id, kind, from_id)
) WITHOUT ROWID;

CREATE TABLE events (
	id           INTEGER PRIMARY KEY,
	workspace_id TEXT NOT NULL,
	item_id      TEXT NOT NULL,
	body         TEXT NOT NULL
);
CREATE INDEX events_item ON events (workspace_id, item_id);

-- The answers to changes that may be delivered again, a row for each item.
CREATE TABLE operations (
	workspace_id TEXT NOT NULL,
	member_id    TEXT NOT NULL,
	id           TEXT NOT NULL,
	place        INTEGER NOT NULL,
	subject      TEXT NOT NULL,
	time         BIGINT NOT NULL,
	item_id      TEXT NOT NULL,
	duplicate    BOOLEAN NOT NULL,
	body         TEXT NOT NULL, -- the item as it was answered; empty once deleted
	PRIMARY KEY (workspace_id, member_id, id, place)
);
CREATE INDEX operations_item ON operations (workspace_id, item_id);

CREATE TABLE reports (
	workspace_id TEXT NOT NULL REFERENCES workspaces,
	repo         TEXT NOT NULL,
	commit_id    TEXT NOT NULL,
	commit_time  BIGINT NOT NULL,
	PRIMARY KEY (workspace_id, repo)
) WITHOUT ROWID;

-- A fact's data is kept apart, so that looking up many keys reads few pages.
CREATE TABLE fact_data (
	id   INTEGER PRIMARY KEY,
	data BLOB
);

CREATE TABLE facts (
	workspace_id TEXT NOT NULL,
	key          TEXT NOT NULL,
	data_id      BIGINT NOT NULL,
	symbols      INTEGER NOT NULL,
	damaged      BOOLEAN NOT NULL,
	skipped      TEXT NOT NULL,
	unused_since BIGINT NOT NULL DEFAULT 0, -- zero unless a sweep found it in no snapshot
	PRIMARY KEY (workspace_id, key)
) WITHOUT ROWID;

CREATE TABLE snapshots (
	id           INTEGER PRIMARY KEY,
	workspace_id TEXT NOT NULL REFERENCES workspaces,
	repo         TEXT NOT NULL,
	commit_id    TEXT NOT NULL,
	scope        TEXT NOT NULL,
	info         TEXT NOT NULL,
	files        BLOB NOT NULL,
	UNIQUE (workspace_id, repo, commit_id, scope)
);

CREATE TABLE bundles (
	id           TEXT PRIMARY KEY,
	workspace_id TEXT NOT NULL REFERENCES workspaces,
	author_id    TEXT NOT NULL REFERENCES members,
	info         TEXT NOT NULL,
	contents     TEXT NOT NULL
);

CREATE TABLE servings (
	item_id      TEXT NOT NULL,
	member_id    TEXT NOT NULL,
	session      TEXT NOT NULL,
	workspace_id TEXT NOT NULL,
	agent        TEXT NOT NULL,
	time         BIGINT NOT NULL,
	credited     BOOLEAN NOT NULL,
	PRIMARY KEY (item_id, member_id, session)
) WITHOUT ROWID;

CREATE TABLE savings (
	member_id TEXT NOT NULL,
	session   TEXT NOT NULL,
	tokens    BIGINT NOT NULL,
	reuses    BIGINT NOT NULL,
	last      BIGINT NOT NULL,
	PRIMARY KEY (member_id, session)
) WITHOUT ROWID;

-- Rows outlive the members, keys and workspaces that they name.
CREATE TABLE audit (
	id        INTEGER PRIMARY KEY,
	time      BIGINT NOT NULL,
	account   TEXT NOT NULL, -- its name
	workspace TEXT NOT NULL,
	actor     TEXT NOT NULL, -- empty for the operator
	actor_id  TEXT NOT NULL,
	key_id    TEXT NOT NULL,
	action    TEXT NOT NULL,
	subject   TEXT NOT NULL,
	request   TEXT NOT NULL
);

-- The requests of busy keys, as gateways report them.
CREATE TABLE rates (
	minute   BIGINT NOT NULL,
	key_id   TEXT NOT NULL,
	requests BIGINT NOT NULL,
	PRIMARY KEY (minute, key_id)
) WITHOUT ROWID;

-- Background jobs that one gateway does at a time.
CREATE TABLE leases (
	job     TEXT PRIMARY KEY,
	holder  TEXT NOT NULL,
	expires BIGINT NOT NULL
) WITHOUT ROWID;

-- An account that a wallet funds. Money is whole micro-dollars.
CREATE TABLE wallets (
	account_id TEXT PRIMARY KEY REFERENCES accounts,
	address    TEXT NOT NULL UNIQUE,
	member_id  TEXT NOT NULL,   -- who holds its keys; empty until the first
	balance    BIGINT NOT NULL CHECK (balance >= 0),
	deposited  BIGINT NOT NULL,
	entries    BIGINT NOT NULL  -- in its ledger
) WITHOUT ROWID;

-- Rows are only ever added.
CREATE TABLE ledger (
	account_id TEXT NOT NULL REFERENCES accounts,
	seq        BIGINT NOT NULL,
	subject    TEXT NOT NULL, -- a deposit's id, or what was charged for
	kind       TEXT NOT NULL,
	quantity   BIGINT NOT NULL,
	amount     BIGINT NOT NULL,
	balance    BIGINT NOT NULL,
	member_id  TEXT NOT NULL,
	time       BIGINT NOT NULL,
	PRIMARY KEY (account_id, seq),
	UNIQUE (account_id, subject)
) WITHOUT ROWID;

CREATE TABLE deposits (
	id      TEXT PRIMARY KEY, -- a hash of the network, token, payer and nonce
	wallet  TEXT NOT NULL,
	payment TEXT NOT NULL,    -- as it was signed
	state   TEXT NOT NULL,
	tx_hash TEXT NOT NULL,
	reason  TEXT NOT NULL,
	doubts  INTEGER NOT NULL, -- calls to settle it whose outcome is not known
	created BIGINT NOT NULL,
	due     BIGINT NOT NULL   -- when to look at it again; zero for never
);
CREATE INDEX deposits_wallet ON deposits (wallet, state);
CREATE INDEX deposits_due ON deposits (due);

CREATE TABLE challenges (
	nonce   TEXT PRIMARY KEY,
	wallet  TEXT NOT NULL,
	gateway TEXT NOT NULL,
	expires BIGINT NOT NULL
) WITHOUT ROWID;
CREATE INDEX challenges_expires ON challenges (expires);
