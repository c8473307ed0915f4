package gateway_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/memo/memo/internal/dbtest"
)

// flakyContext fails one statement: on SQLite, each asks its context first.
type flakyContext struct {
	context.Context
	before int // statements until the one that fails
}

var errFlaky = errors.New("the statement failed")

func (c *flakyContext) Err() error {
	if c.before--; c.before == -1 {
		return errFlaky
	}
	return nil
}

func TestARouteReportsTheFailureOfAnyOfItsStatements(t *testing.T) {
	if dbtest.OnPostgres() {
		t.Skip("PostgreSQL's driver does not ask before each statement")
	}
	s, failures := newScene(t), 0
	for _, row := range accessTable(s) {
		if row.want.everyone != "" {
			continue
		}
		t.Run(row.route, func(t *testing.T) {
			u := s.callers["member"]
			if !strings.HasPrefix(row.route, "GET") {
				u.world = u.copy(t)
			}
			for statement := 0; ; statement++ {
				r := u.request(s.params.Replace(row.name())+row.query, row.body)
				ctx := &flakyContext{r.Context(), statement}
				response := u.serve(r.WithContext(ctx))
				if ctx.before >= 0 { // it has no more, and the failed tries have left nothing in its way
					equal(t, "with no failure", errorCode(t, response), "")
					return
				}
				if failures++; !strings.Contains(response.Body.String(), errFlaky.Error()) {
					t.Fatalf("with statement %d failing: %d %s", statement, response.Code, response.Body)
				}
			}
		})
	}
	if failures == 0 {
		t.Error("no statement failed")
	}
}
