package transfer

import (
	"bytes"
	"slices"
	"time"

	"github.com/memo/memo/client/internal/notefile"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// Move is what it takes to move shared notes from one place to another.
type Move struct {
	Notes  []*workspace.Item // all that will leave, oldest first
	Copies []*workspace.Item // those of them that the other place lacks
	Stay   []api.Kept
}

// PlanMove passes over private notes, and holds back a note rather than overwrite another
// form of it. An interrupted move has left some in both places, which then only leave.
func PlanMove(from, to []*workspace.Item) Move {
	byID, byText := map[string]*workspace.Item{}, map[string]*workspace.Item{}
	for _, it := range to {
		if byID[it.ID] = it; it.Visibility == workspace.Shared && it.Gate != workspace.GateRejected {
			byText[it.TextKey()] = it
		}
	}
	move := Move{Stay: []api.Kept{}}
	stay := func(it *workspace.Item, reason string) {
		move.Stay = append(move.Stay, api.Kept{ID: it.ID, Reason: reason})
	}
	for _, it := range from {
		switch there, twin := byID[it.ID], byText[it.TextKey()]; {
		case it.Visibility != workspace.Shared:
		case it.Gate == workspace.GateRejected:
			stay(it, "its evidence was rejected; correct or delete it")
		case it.Awaits != nil:
			stay(it, "it waits for "+it.Awaits.By+" to pin it, which their next command does")
		case there != nil && !isSameNote(it, there):
			stay(it, "the gateway has another form of it than "+notefile.Quote(it.File+there.File)+"; make the gateway's right with `memo update`, and delete the file")
		case there != nil:
			move.Notes = append(move.Notes, it)
		case twin != nil:
			stay(it, workspace.ShortID(twin.ID)+" has the same text; delete one of them")
		default:
			move.Notes, move.Copies, byText[it.TextKey()] = append(move.Notes, it), append(move.Copies, it), it
		}
	}
	return move
}

// isSameNote reports whether two forms of a note agree in all that a file keeps.
func isSameNote(a, b *workspace.Item) bool {
	render := func(it workspace.Item) []byte {
		it.File, it.Time = "", time.Time{} // a gateway rounds times
		it.Tags, it.Evidence, it.Pins = slices.Clone(it.Tags), slices.Clone(it.Evidence), slices.Clone(it.Pins)
		it.Clean()
		content, _ := notefile.Render(&it) // it has only strings
		return content
	}
	return a.Visibility == b.Visibility && bytes.Equal(render(*a), render(*b))
}
