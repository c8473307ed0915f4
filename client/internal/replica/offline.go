package replica

import (
	"context"
	"fmt"
	"time"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
)

// Offline says why a Client is working from this machine's copy of the items.
type Offline struct {
	Cause  string    `json:"cause"`
	Copied time.Time `json:"copied,omitzero"` // when the copy was last current; zero if never
	Err    error     `json:"-"`               // the failure whose message is Cause
}

func (r *Replica) offline(ctx context.Context, cause error) *Offline {
	return &Offline{Cause: cause.Error(), Copied: r.Copy.Touched(ctx), Err: cause}
}

func (o *Offline) String() string {
	cause := o.Cause
	if o.Err != nil {
		cause, _ = problem.Split(o.Err)
	}
	return cause + "; " + o.age()
}

func (o *Offline) age() string {
	age := "under a minute"
	switch d := time.Since(o.Copied); {
	case o.Copied.IsZero():
		return "this machine has no complete copy of the notes"
	case d >= 48*time.Hour:
		age = fmt.Sprintf("%d days", int(d.Hours()/24))
	case d >= 2*time.Hour:
		age = fmt.Sprintf("%d hours", int(d.Hours()))
	case d >= 2*time.Minute:
		age = fmt.Sprintf("%d minutes", int(d.Minutes()))
	case d >= time.Minute:
		age = "a minute"
	}
	return "this machine's copy of the notes is " + age + " old"
}

func (n *Notes) goOffline(offline *Offline) {
	n.offline = offline
	n.replica.NoticeOnce("working offline: " + offline.String())
}

// Caveat warns a reader that the notes may be behind the gateway's, or is empty.
func (n *Notes) Caveat() string {
	if n.offline == nil {
		return ""
	}
	return "Offline: " + n.offline.age() + "."
}

// Savings returns the gateway's estimate, or nil offline.
func (n *Notes) Savings() (*api.UsageSummary, error) {
	if n.offline != nil {
		return nil, nil
	}
	return n.replica.Conn.Savings(n.ctx, 1)
}

// Facts downloads the code graph's facts that have those keys.
func (r *Replica) Facts(ctx context.Context, keys []string) ([]protocol.Fact, error) {
	batch, err := remote.FetchFacts.Call(ctx, r.Conn, protocol.FactKeys{Keys: keys})
	if err != nil {
		return nil, err
	}
	return batch.Facts, nil
}

// FactsIfOnline is [Replica.Facts] for a caller that can parse the files instead.
func (r *Replica) FactsIfOnline(ctx context.Context, keys []string) ([]protocol.Fact, error) {
	if r.Conn.URL == "" {
		return nil, nil
	}
	facts, err := r.Facts(ctx, keys)
	if remote.IsTemporary(err) {
		return nil, nil
	}
	return facts, err
}
