package client_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/gittest"
)

// served returns a Client of a gateway that cuts every connection while down is set.
func served(t *testing.T) (memo *client.Client, down *atomic.Bool) {
	ctx, down := t.Context(), new(atomic.Bool)
	g := must(gateway.Open(ctx, gateway.Options{DB: dbtest.SQLite(t)}))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			panic(http.ErrAbortHandler)
		}
		g.ServeHTTP(w, r)
	}))
	repo := gittest.New(t)
	repo.Write("cart.yml", "tax: 3\n")
	repo.Commit("Start")
	invite := must(g.Invite(ctx, "acme", api.NewCode{}))
	memo = must(client.Init(ctx, optionsIn(repo.Dir, t.TempDir()), client.Joining{Gateway: server.URL, Invite: invite.Secret}))
	t.Cleanup(func() {
		_ = memo.Close()
		server.Close()
		_ = g.Close()
	})
	must(memo.Sync(ctx, nil))
	return memo, down
}

func TestAgentsReadTheirOwnWritesWhileTheGatewayComesAndGoes(t *testing.T) {
	const agents, each = 4, 6
	ctx := t.Context()
	memo, down := served(t)
	var working sync.WaitGroup
	for agent := range agents {
		working.Go(func() {
			for i := range each {
				down.Store((agent+i)%2 == 0)
				text := fmt.Sprintf("Edited by agent%dstep%d", agent, i)
				written, err := memo.Note(ctx, client.Note{Text: fmt.Sprint("Written by ", agent, i), Evidence: []string{"cart.yml"}})
				if err == nil {
					_, err = memo.Update(ctx, written.ID, client.Change{Text: &text})
				}
				if err != nil {
					t.Error(err)
				} else if lens, err := memo.Context(ctx, text, 0); err != nil || !strings.Contains(lens.Text, text) {
					t.Errorf("%q is not in the lens %+v: %v", text, lens, err)
				}
			}
		})
	}
	working.Wait()
	down.Store(false)
	if status := must(memo.Status(ctx)); status.Offline != nil || status.Items != agents*each || len(status.Outbox) > 0 {
		t.Errorf("in the end: %+v", status)
	}
}

func TestOfflineSaysHowOldTheCopyIs(t *testing.T) {
	for age, want := range map[time.Duration]string{
		-time.Hour: "under a minute", 90 * time.Second: "a minute", time.Hour: "60 minutes", 5 * time.Hour: "5 hours", 100 * time.Hour: "4 days",
	} {
		if got := (&client.Offline{Copied: time.Now().Add(-age)}).String(); !strings.HasSuffix(got, "is "+want+" old") {
			t.Errorf("%v: %s", age, got)
		}
	}
}
