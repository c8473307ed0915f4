// Package paging cuts lists into pages, by cursors that stay right while rows come and go.
package paging

import (
	"cmp"
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
)

// The sizes of a page.
const (
	DefaultSize = 100
	MaxSize     = 1000
)

// Request asks for one page of a list. Its zero value is the first.
type Request struct {
	Limit int
	after *Position
}

// Size is the most rows that the page holds.
func (p Request) Size() int {
	if p.Limit <= 0 {
		return DefaultSize
	}
	return min(p.Limit, MaxSize)
}

// Position is a row's place in its list. Unlike an offset, it stays right when
// earlier rows come and go.
type Position struct {
	Order int64
	ID    string
}

// At is the position of a row in a list by time.
func At(t time.Time, id string) Position { return Position{t.UnixMicro(), id} }

// Oldest comes before every row.
func Oldest() Position { return Position{Order: math.MinInt64} }

// Newest comes after every row.
func Newest() Position { return Position{Order: math.MaxInt64} }

// Start returns the position that the page follows, given the first page's.
func (p Request) Start(first Position) Position {
	if p.after == nil {
		return first
	}
	return *p.after
}

// Parse reads a request's cursor, which is empty for the first page.
func Parse(cursor string, limit int) (Request, error) {
	if cursor == "" {
		return Request{Limit: limit}, nil
	}
	text, decodeErr := base64.RawURLEncoding.DecodeString(cursor)
	number, id, _ := strings.Cut(string(text), " ")
	order, parseErr := strconv.ParseInt(number, 10, 64)
	if decodeErr != nil || parseErr != nil {
		return Request{}, refusal.New(api.Invalid, "the cursor is not one that the gateway gave", `pass a page's "next" as it is`)
	}
	return Request{limit, &Position{order, id}}, nil
}

// Cut makes a page of rows, of which there is one too many if more follow.
func Cut[T any](p Request, rows []T, place func(*T) Position) protocol.Page[T] {
	if len(rows) <= p.Size() {
		return protocol.Page[T]{Items: rows}
	}
	last := place(&rows[p.Size()-1])
	return protocol.Page[T]{Items: rows[:p.Size()], Next: last.Cursor()}
}

// Cursor asks for the page after the position.
func (p Position) Cursor() string {
	return base64.RawURLEncoding.EncodeToString([]byte(strconv.FormatInt(p.Order, 10) + " " + p.ID))
}

// Of sorts and pages a list that is short enough to be read whole.
func Of[T any](p Request, all []T, place func(*T) Position) protocol.Page[T] {
	start := p.Start(Oldest())
	all = slices.DeleteFunc(all, func(row T) bool { return place(&row).Compare(start) <= 0 })
	slices.SortFunc(all, func(a, b T) int { return place(&a).Compare(place(&b)) })
	return Cut(p, all, place)
}

// Compare orders two positions.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.Order, q.Order), cmp.Compare(p.ID, q.ID))
}
