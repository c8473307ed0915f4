package replica

import (
	"github.com/memo/memo/client/internal/local"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
)

// Candidates returns what a lens is made from.
func (n *Notes) Candidates(g protocol.Gather) (*protocol.Candidates, error) {
	items := n.WithCarried()
	answer, stands, err := ask(n, items, func() (*protocol.Candidates, error) { return remote.Candidates.Call(n.ctx, n.replica.Conn, g) })
	if err != nil || stands {
		return answer, err
	}
	return items.Gather(n.ctx, g, answer.Hits)
}

// EachHit visits a search's matches, best first, until visit returns false. It may visit
// one twice. The gateway is asked for one page, and the copy has the rest in the same order.
func (n *Notes) EachHit(q protocol.Search, visit func(*protocol.Hit) bool) error {
	page, stands, err := ask(n, n.Items, func() (*protocol.Hits, error) { return remote.Search.Call(n.ctx, n.replica.Conn, q) })
	if err != nil {
		return err
	}
	if page.KeywordsOnly {
		n.replica.NoticeOnce("the embeddings endpoint did not answer, so this search went by keywords alone")
	}
	for i := 0; stands && i < len(page.Hits); i++ {
		if !visit(&page.Hits[i]) {
			return nil
		}
	}
	if stands && !page.More {
		return nil
	}
	return n.Search(n.ctx, q, page.Hits, visit)
}

// ask puts a query to the gateway, which meters it, and reports whether the answer
// stands. If not, this machine must rank the items: the gateway gave no answer, which is
// then empty, or it lacks the changes in the outbox or the captures.
func ask[T any](n *Notes, items local.Items, query func() (*T, error)) (answer *T, stands bool, err error) {
	r, answered := n.replica, false
	if n.offline == nil && !r.Copy.HasOverlay(n.ctx) {
		switch answer, err = query(); {
		case err == nil && !items.HasUnshared(n.ctx):
			return answer, true, nil
		case err == nil:
			answered = true
		case r.isTemporary(err):
			n.goOffline(r.offline(n.ctx, err))
		case r.CarryOn && remote.Is(err, api.PaymentRequired):
			r.NoticeOnce(err.Error())
		default:
			return nil, false, err
		}
	}
	indexed, err := items.CatchUp(n.ctx)
	if answered {
		return answer, !indexed, err
	}
	if err == nil && !indexed {
		r.NoticeOnce("this machine has yet to index some notes, which are left out for now")
	}
	return new(T), false, err
}
