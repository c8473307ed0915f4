-- The numbers that a workspace's feed has given and that no item has any longer.
CREATE TABLE passed (
	workspace_id TEXT NOT NULL,
	seq          BIGINT NOT NULL,
	PRIMARY KEY (workspace_id, seq)
) WITHOUT ROWID;

-- When the branch was last seen at the commit, and whether that did not follow the one before.
ALTER TABLE reports ADD COLUMN seen BIGINT NOT NULL DEFAULT 0;
ALTER TABLE reports ADD COLUMN forced BOOLEAN NOT NULL DEFAULT FALSE;

-- A rejected item is its author's alone.
UPDATE standings SET owner = (SELECT author_id FROM items i WHERE i.workspace_id = standings.workspace_id AND i.id = standings.item_id)
	WHERE (workspace_id, item_id) IN (SELECT workspace_id, id FROM items WHERE rejected AND NOT deleted);
DELETE FROM kind_counts;
INSERT INTO kind_counts SELECT workspace_id, owner, state, type, COUNT(*) FROM standings GROUP BY workspace_id, owner, state, type;

-- Items whose standings the first release judged by other rules, until Open has judged them again.
CREATE TABLE outdated (
	workspace_id TEXT NOT NULL,
	item_id      TEXT NOT NULL,
	PRIMARY KEY (workspace_id, item_id)
) WITHOUT ROWID;
INSERT INTO outdated SELECT DISTINCT workspace_id, to_id FROM links WHERE kind = 'supersedes';

-- The first release ordered notes of one time by when they were indexed, which no copy can know.
DROP INDEX IF EXISTS search_docs_session;
DROP INDEX IF EXISTS search_docs_written;
