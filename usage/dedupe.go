package usage

import (
	"cmp"
	"slices"
	"strconv"
)

// dedupe leaves each response once in each history that holds it, under an id that no
// other response has. Only all the ledgers together can tell.
func dedupe(histories []*history) {
	for _, h := range histories {
		h.entries = mergeBy(dropReread(h.entries), func(e *Entry) [2]string { return [2]string{e.ID, e.Mark} })
	}
	splitReusedIDs(histories)
	joinReplays(histories)
	for _, h := range histories {
		h.entries = mergeBy(h.entries, func(e *Entry) string { return e.ID })
	}
}

// mergeBy merges each entry into the first that has its key.
func mergeBy[K comparable](entries []Entry, key func(*Entry) K) []Entry {
	first := make(map[K]int, len(entries))
	unique := entries[:0]
	for i := range entries {
		k := key(&entries[i])
		if at, seen := first[k]; seen {
			unique[at].merge(entries[i])
		} else {
			first[k], unique = len(unique), append(unique, entries[i])
		}
	}
	return unique
}

// dropReread drops the first release's entries, which have no mark, where their
// transcript has since been read again.
func dropReread(entries []Entry) []Entry {
	reread := make(map[string]bool, len(entries))
	for _, entry := range entries {
		if entry.Mark != "" {
			reread[entry.ID] = true
		}
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Mark == "" && reread[e.ID] })
}

// splitReusedIDs tells apart the responses to which a relay gave one id.
func splitReusedIDs(histories []*history) {
	holders := map[string][]*Entry{}
	for _, h := range histories {
		for i, entry := range h.entries {
			if !h.replays {
				holders[entry.ID] = append(holders[entry.ID], &h.entries[i])
			}
		}
	}
	for _, entries := range holders {
		first := entries[0]
		reused := func(e *Entry) bool { return e.Reused || e.At != first.At && e.Prompt() != first.Prompt() }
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

// joinReplays gives each row that a fork or subagent copied the id of the
// response in its family that has the same counts. If the transcript that made the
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
			if !h.replays {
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

// descent returns a session's thread, and the one that it descends from, if any.
func (h *history) descent() (thread, ancestor string) {
	cursor := h.mainCursor()
	return cmp.Or(cursor.Thread, h.Session), cursor.Ancestor
}
