package store

import (
	"cmp"
	"context"
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memo/memo/gateway/api"
)

const (
	defaultPage = 100
	maxPage     = 1000
)

// Paging asks for one page of a list. Its zero value is the first.
type Paging struct {
	Cursor string
	Limit  int
}

func (p Paging) size() int {
	if p.Limit <= 0 {
		return defaultPage
	}
	return min(p.Limit, maxPage)
}

// position is a row's place in its list. Unlike an offset, it stays right when
// earlier rows come and go.
type position struct {
	order int64
	id    string
}

func at(t time.Time, id string) position { return position{t.UnixMicro(), id} }

func oldest() position { return position{order: math.MinInt64} }
func newest() position { return position{order: math.MaxInt64} }

// start returns the position that the page follows.
func (p Paging) start(first position) (position, error) {
	if p.Cursor == "" {
		return first, nil
	}
	text, decodeErr := base64.RawURLEncoding.DecodeString(p.Cursor)
	number, id, _ := strings.Cut(string(text), " ")
	order, parseErr := strconv.ParseInt(number, 10, 64)
	if decodeErr != nil || parseErr != nil {
		return first, refuse(api.Invalid, "the cursor is not one that the gateway gave", `pass a page's "next" as it is`)
	}
	return position{order, id}, nil
}

// cut makes a page of rows, of which there is one too many if more follow.
func cut[T any](p Paging, rows []T, place func(*T) position) api.Page[T] {
	if len(rows) <= p.size() {
		return api.Page[T]{Items: rows}
	}
	last := place(&rows[p.size()-1])
	return api.Page[T]{Items: rows[:p.size()], Next: last.cursor()}
}

func (p position) cursor() string {
	return base64.RawURLEncoding.EncodeToString([]byte(strconv.FormatInt(p.order, 10) + " " + p.id))
}

// pageOf sorts and pages a list that is short enough to be read whole.
func pageOf[T any](p Paging, all []T, place func(*T) position) (api.Page[T], error) {
	start, err := p.start(oldest())
	if err != nil {
		return api.Page[T]{}, err
	}
	all = slices.DeleteFunc(all, func(row T) bool { return place(&row).compare(start) <= 0 })
	slices.SortFunc(all, func(a, b T) int { return place(&a).compare(place(&b)) })
	return cut(p, all, place), nil
}

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.order, q.order), cmp.Compare(p.id, q.id))
}

// readPage is pageOf for the list that load reads.
func readPage[T any](ctx context.Context, s *Store, p Paging, place func(*T) position, load func(*tx) ([]T, error)) (api.Page[T], error) {
	all, err := read(ctx, s, load)
	if err != nil {
		return api.Page[T]{}, err
	}
	return pageOf(p, all, place)
}
