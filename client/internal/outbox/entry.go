package outbox

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

const version = 1

// Entry is one change. It has Items to write, or the id of an Item to Patch or,
// with no Patch, to delete.
type Entry struct {
	Version     int        `json:"version"`
	Operation   string     `json:"operation"`
	Gateway     string     `json:"gateway"`
	Workspace   string     `json:"workspace"`
	Member      api.Member `json:"member"`
	Repo        string     `json:"repo"`
	Environment string     `json:"environment,omitempty"`
	Time        time.Time  `json:"time"` // never used to order entries

	Items []workspace.Item `json:"items,omitempty"`
	Item  string           `json:"item,omitempty"`
	Patch *api.ItemPatch   `json:"patch,omitempty"`
	Base  *workspace.Item  `json:"base,omitempty"` // the item as the patch's writer read it

	// Refusal is set once the gateway has refused the entry for good.
	Refusal string `json:"refusal,omitempty"`
	// Delay is why the gateway last put it off, and Faults counts how often it
	// failed on this very entry.
	Delay  string `json:"delay,omitempty"`
	Faults int    `json:"faults,omitempty"`

	path   string
	unpaid bool // in this delivery, it waits for a top-up
	raw    []byte
}

// Waiting reports whether the entry is yet to be sent.
func (e *Entry) Waiting() bool { return e.Refusal == "" }

// IsDeletion reports whether the entry deletes its Item.
func (e *Entry) IsDeletion() bool { return e.Item != "" && e.Patch == nil }

// Digest changes whenever the entry does.
func (e *Entry) Digest() string { return string(e.raw) }

// mentions reports whether the entry changes, cites or links to an item that the
// other changes.
func (e *Entry) mentions(other *Entry) bool {
	return other.Item != "" && e.names(other.Item) ||
		slices.ContainsFunc(other.Items, func(it workspace.Item) bool { return e.names(it.ID) })
}

// Changes returns what the entry will make of the items, once delivered. Find
// gives an item's present form, or nil.
func (e *Entry) Changes(find func(id string) *workspace.Item) (changes []protocol.Change) {
	for _, it := range e.Items {
		if find(it.ID) == nil {
			changes = append(changes, protocol.Change{ID: it.ID, Item: e.Stamped(it)})
		}
	}
	if e.IsDeletion() {
		return []protocol.Change{{ID: e.Item, Deleted: true}}
	}
	if e.Patch != nil {
		if it, err := e.Patched(find(e.Item)); it != nil && err == nil {
			changes = append(changes, protocol.Change{ID: it.ID, Item: it})
		}
	}
	return changes
}

// Stamped returns one of its Items with what the gateway will add.
func (e *Entry) Stamped(it workspace.Item) *workspace.Item {
	it.Author, it.AuthorID, it.Repo, it.Environment, it.Revision = e.Member.Name, e.Member.ID, e.Repo, e.Environment, 1
	if it.ConfirmedBy != "" {
		it.ConfirmedBy = e.Member.Name
	}
	it.SettleGate()
	return &it
}

// Patched returns the item with the entry's patch applied, or nil for nil.
func (e *Entry) Patched(it *workspace.Item) (*workspace.Item, error) {
	if it == nil {
		return nil, nil
	}
	var next workspace.Item
	if data, err := json.Marshal(it); err != nil || json.Unmarshal(data, &next) != nil { // a deep copy
		return nil, err
	}
	if err := e.Patch.Apply(&next, e.Member, e.Time); err != nil {
		return nil, err
	}
	next.Revision++
	next.Clean()
	return &next, next.Validate()
}
