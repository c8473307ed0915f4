package usage

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/memo/memo/usage/internal/transcript"
)

// identify rewrites the entries' ids so that each response has one, and no other
// response has it. Only all the ledgers together can tell.
func identify(histories []*history) {
	splitReusedIDs(histories)
	joinReplays(histories)
	for _, h := range histories {
		first := make(map[string]int, len(h.entries))
		unique := h.entries[:0]
		for _, entry := range h.entries {
			if i, seen := first[entry.ID]; seen {
				unique[i].Merge(entry)
			} else {
				first[entry.ID], unique = len(unique), append(unique, entry)
			}
		}
		h.entries = unique
	}
}

// splitReusedIDs tells apart the responses to which a relay gave one id.
func splitReusedIDs(histories []*history) {
	holders := map[string][]*transcript.Entry{}
	for _, h := range histories {
		for i, entry := range h.entries {
			if h.Harness != Codex {
				holders[entry.ID] = append(holders[entry.ID], &h.entries[i])
			}
		}
	}
	for _, entries := range holders {
		first := entries[0]
		reused := func(e *transcript.Entry) bool { return e.Reused || e.At != first.At && e.Prompt() != first.Prompt() }
		if !slices.ContainsFunc(entries, reused) {
			continue
		}
		marks := map[int64]string{} // for an entry that has none, that of a copy
		for _, e := range entries {
			marks[e.At] = cmp.Or(marks[e.At], e.Mark)
		}
		for _, e := range entries {
			e.ID += "/" + cmp.Or(e.Mark, marks[e.At], strconv.FormatInt(e.At, 10))
		}
	}
}

// joinReplays gives each row that a Codex fork or subagent copied the id of the
// response in its family that has the same counts. If the rollout that made the
// response is gone, its copies still count once.
func joinReplays(histories []*history) {
	ancestors := map[string]string{}
	for _, h := range histories {
		if thread, ancestor := h.descent(); ancestor != "" {
			ancestors[thread] = ancestor
		}
	}
	type counts struct{ family, mark string }
	ids := map[counts]string{}
	for _, replayed := range []bool{false, true} {
		for _, h := range histories {
			if h.Harness != Codex {
				continue
			}
			family, _ := h.descent()
			for n := 0; n < len(ancestors) && ancestors[family] != ""; n++ {
				family = ancestors[family]
			}
			for i, entry := range h.entries {
				if key := (counts{family, entry.Mark}); entry.Replayed == replayed {
					ids[key] = cmp.Or(ids[key], entry.ID)
					if replayed {
						h.entries[i].ID = ids[key]
					}
				}
			}
		}
	}
}

// descent returns a Codex session's thread, and the one that it descends from, if any.
func (h *history) descent() (thread, ancestor string) {
	cursor := h.Cursors[cursorKey(h.Ledger, h.Transcript)]
	return cmp.Or(cursor.Thread, h.Session), cursor.Ancestor
}
