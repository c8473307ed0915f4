package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/client/internal/view"
	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// Portal returns the embedded gateway's portal, for the caller to serve on
// loopback. It is nil with a served gateway, which has its own. What is corrected or
// confirmed in it is pinned to the Client's checkout at once. It shows the notes in
// [NotesFolder] too, and what is decided about one changes its file.
func (c *Client) Portal() http.Handler {
	if c.link.Embedded == nil {
		return nil
	}
	m := &mirror{client: c}
	c.link.OnClose(func() error {
		m.mu.Lock()
		defer m.mu.Unlock()
		return m.discard()
	})
	portal := c.link.Embedded.PortalWith(m)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.checked = false
		// The redirect that answers a form is not sent until this returns.
		portal.ServeHTTP(w, r)
		if r.Method == http.MethodPost {
			_ = c.refresh(r.Context()) // the note then waits for the next command
		}
	})
}

// A mirror is a throwaway copy of the embedded gateway that also has the files' notes. The
// portal reads that, so that none of them crosses over to the gateway itself.
type mirror struct {
	client *Client

	mu      sync.Mutex // is held for each page
	checked bool       // during this page
	shows   string     // changes whenever the copy would
	dir     string
	copy    *gateway.Gateway // nil while the files have no notes
}

// Reader implements [gateway.Overlay].
func (m *mirror) Reader(ctx context.Context, writes int64) (*gateway.Gateway, error) {
	if m.checked || m.client.repo == nil || m.client.conn.Workspace == "" {
		return m.copy, nil
	}
	v, err := m.client.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	position, err := m.client.replica.Copy.Position(ctx)
	var items []workspace.Item
	var verdicts []protocol.Verdict
	var state strings.Builder
	fmt.Fprintln(&state, writes, position)
	err = errors.Join(err, v.Notes.Files().Each(ctx, func(it *workspace.Item) bool {
		if !v.Notes.IsInRepo(it.ID) {
			return true
		}
		if report := v.Checker.Report(it); report != nil {
			verdicts = append(verdicts, protocol.Verdict{ID: it.ID, Revision: it.Revision, Holds: report.Holds, Reason: report.Reason, HeldAt: cmp.Or(report.HeldAt, report.Commit), Where: report.Where})
			fmt.Fprintln(&state, report.Reason)
		}
		items = append(items, withWholeIDs(v, *it))
		fmt.Fprintln(&state, it.ID, it.Revision, it.Gate)
		return true
	}))
	if err == nil && state.String() != m.shows {
		m.shows = ""
		if err = m.discard(); err == nil && len(items) > 0 {
			err = m.fill(ctx, items, verdicts)
		}
	}
	if err != nil {
		return nil, err
	}
	m.checked, m.shows = true, state.String()
	return m.copy, nil
}

// withWholeIDs completes the short ids that a person may have cited.
func withWholeIDs(v *view.View, it workspace.Item) workspace.Item {
	it.Evidence = slices.Clone(it.Evidence)
	for i, spelling := range it.Evidence {
		if id, isItem := strings.CutPrefix(spelling, "item:"); isItem {
			if cited, err := v.Notes.Find(id); err == nil {
				it.Evidence[i] = "item:" + cited.ID
			}
		}
	}
	return it
}

// fill gives the files' notes the states that they have in the work tree.
func (m *mirror) fill(ctx context.Context, items []workspace.Item, verdicts []protocol.Verdict) (err error) {
	c := m.client
	if m.dir, err = os.MkdirTemp("", "memo-ui-"); err != nil {
		return err
	}
	path := home.Folder(m.dir).EmbeddedDB()
	if err := c.link.Embedded.Backup(ctx, path); err != nil {
		return err
	}
	if m.copy, err = gateway.Open(ctx, gateway.Options{DB: path}); err != nil {
		return err
	}
	conn := remote.Embed(m.copy)
	conn.Key, conn.Workspace, conn.Repo = c.conn.Key, c.conn.Workspace, c.conn.Repo
	if err := m.add(ctx, conn, items); err != nil {
		return err
	}
	head, err := remote.LatestReport.Call(ctx, conn)
	if err != nil {
		return err
	}
	head.Commit = cmp.Or(head.Commit, c.Head())
	for some := range slices.Chunk(verdicts, protocol.MaxBatch) {
		if err == nil && head.Commit != "" {
			_, err = remote.Report.Call(ctx, conn, protocol.Report{ReportHead: *head, Verdicts: some})
		}
	}
	return err
}

// add halves a batch that is refused, so that one file with a bad link hides no other.
func (m *mirror) add(ctx context.Context, conn remote.Conn, items []workspace.Item) error {
	_, err := remote.Import.Call(ctx, conn, protocol.Import{Items: items})
	switch {
	case !remote.Is(err, api.Invalid) && !remote.Is(err, api.TooLarge):
		return err
	case len(items) == 1:
		m.client.link.NoticeOnce(fmt.Sprintf("the portal leaves out %s: %v", workspace.ShortID(items[0].ID), err))
		return nil
	}
	return errors.Join(m.add(ctx, conn, items[:len(items)/2]), m.add(ctx, conn, items[len(items)/2:]))
}

func (m *mirror) discard() (err error) {
	if m.copy != nil {
		err = m.copy.Close()
	}
	err = errors.Join(err, os.RemoveAll(m.dir))
	m.copy, m.dir = nil, ""
	return err
}

// Change implements [gateway.Overlay]. The portal has no checkout, so it only asks for a
// new pin, which Update makes at once.
func (m *mirror) Change(ctx context.Context, id string, patch *api.ItemPatch) (taken bool, err error) {
	c := m.client.As(Agent{Name: "portal"})
	r, err := c.Get(ctx, id)
	switch shared := patch != nil && valueOf(patch.Visibility) == workspace.Shared; {
	case err != nil || r.File == "" && (!shared || !c.replica.InRepo || r.Visibility == workspace.Shared):
		return false, nil
	case patch == nil:
		_, err = c.Delete(ctx, id)
	case patch.Revision != r.Revision:
		return true, &api.Error{Code: api.Conflict, Message: "the note has changed since the page showed it", Hint: "read it again, then repeat the change"}
	default:
		_, err = c.Update(ctx, id, Change{
			Text: patch.Text, Type: patch.Type, Tags: patch.Tags, Visibility: patch.Visibility, Confirm: patch.Confirm, Dispute: patch.Dispute, Done: patch.Done,
		})
	}
	m.checked = false
	if _, refused := errors.AsType[*api.Error](err); err != nil && !refused {
		err = &api.Error{Code: api.Invalid, Message: err.Error()}
	}
	return true, err
}
