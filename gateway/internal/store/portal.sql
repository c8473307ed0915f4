-- What the portal reads. The counts are kept up by every write, so that a page
-- costs the same in a workspace of any size. An owner is empty for shared items,
-- and else the one member who may know of them.

-- A link until it is opened, and then a browser's session.
CREATE TABLE sign_ins (
	hash     TEXT PRIMARY KEY,
	key_hash TEXT NOT NULL REFERENCES keys ON DELETE CASCADE,
	opened   BOOLEAN NOT NULL,
	expires  BIGINT NOT NULL
) WITHOUT ROWID;

-- Each item's state by the default branch's report.
CREATE TABLE standings (
	workspace_id TEXT NOT NULL,
	item_id      TEXT NOT NULL,
	owner        TEXT NOT NULL,
	state        TEXT NOT NULL,
	type         TEXT NOT NULL,
	time         BIGINT NOT NULL,
	since        BIGINT NOT NULL,
	repo         TEXT NOT NULL,
	facets       TEXT NOT NULL, -- as JSON
	PRIMARY KEY (workspace_id, item_id)
) WITHOUT ROWID;
CREATE INDEX standings_kind ON standings (workspace_id, owner, state, type, time, item_id);
CREATE INDEX standings_stale ON standings (workspace_id, since) WHERE state = 'stale';

-- Items by their tags, and by the files and symbols that their evidence names.
CREATE TABLE facets (
	workspace_id TEXT NOT NULL,
	facet        TEXT NOT NULL,
	time         BIGINT NOT NULL,
	item_id      TEXT NOT NULL,
	PRIMARY KEY (workspace_id, facet, time, item_id)
) WITHOUT ROWID;

CREATE TABLE kind_counts (
	workspace_id TEXT NOT NULL,
	owner        TEXT NOT NULL,
	state        TEXT NOT NULL,
	type         TEXT NOT NULL,
	items        BIGINT NOT NULL,
	PRIMARY KEY (workspace_id, owner, state, type)
) WITHOUT ROWID;

CREATE TABLE place_counts (
	workspace_id TEXT NOT NULL,
	repo         TEXT NOT NULL,
	parent       TEXT NOT NULL,
	name         TEXT NOT NULL,
	owner        TEXT NOT NULL,
	items        BIGINT NOT NULL,
	stale        BIGINT NOT NULL,
	PRIMARY KEY (workspace_id, repo, parent, name, owner)
) WITHOUT ROWID;

CREATE TABLE item_reuses (
	workspace_id TEXT NOT NULL,
	item_id      TEXT NOT NULL,
	reuses       BIGINT NOT NULL,
	PRIMARY KEY (workspace_id, item_id)
) WITHOUT ROWID;
CREATE INDEX item_reuses_most ON item_reuses (workspace_id, reuses);

CREATE TABLE daily_reuses (
	workspace_id TEXT NOT NULL,
	day          BIGINT NOT NULL,
	member_id    TEXT NOT NULL,
	private      BOOLEAN NOT NULL,
	reuses       BIGINT NOT NULL,
	tokens       BIGINT NOT NULL,
	PRIMARY KEY (workspace_id, day, member_id, private)
) WITHOUT ROWID;

CREATE INDEX events_latest ON events (workspace_id, id);
CREATE INDEX servings_latest ON servings (workspace_id, time);
CREATE INDEX audit_latest ON audit (account, id);
