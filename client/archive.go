package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/portable"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// Imported counts what an import did.
type Imported struct {
	Items   int                     `json:"items"`   // added
	Updated int                     `json:"updated"` // to the later form that the file had
	Skipped int                     `json:"skipped"` // here already, or deleted here
	States  map[workspace.State]int `json:"states"`  // of those added, in this checkout
	// Kept are those skipped that differ from the file's, each with the reason.
	Kept []api.Kept `json:"kept,omitempty"`
}

// Exported counts what an export wrote.
type Exported struct {
	Items   int
	Private int // of those, the caller's private ones
}

// Export writes every item that the caller may read, with its history, as
// versioned JSON lines.
func (c *Client) Export(ctx context.Context, w io.Writer) (*Exported, error) {
	all, err := c.archive(ctx)
	if err != nil {
		return nil, err
	}
	return c.writeExport(ctx, w, all)
}

// writeExport adds the captures to the gateway's items.
func (s *session) writeExport(ctx context.Context, w io.Writer, all []api.Archived) (*Exported, error) {
	captures, err := s.notes().Archive(ctx)
	if err != nil {
		return nil, err
	}
	all = append(all, slices.DeleteFunc(captures, func(capture api.Archived) bool {
		return slices.ContainsFunc(all, func(a api.Archived) bool { return a.Item.ID == capture.Item.ID })
	})...)
	slices.SortStableFunc(all, func(a, b api.Archived) int { return a.Item.Time.Compare(b.Item.Time) })
	unlinkPrivate(all)
	if err := portable.WriteExport(w, s.place.Workspace, all); err != nil {
		return nil, err
	}
	exported := &Exported{Items: len(all)}
	for i := range all {
		if all[i].Item.Visibility == workspace.Private {
			exported.Private++
		}
	}
	return exported, nil
}

// unlinkPrivate drops the edges from shared items to private ones, which a restore can
// leave behind and an import refuses.
func unlinkPrivate(all []api.Archived) {
	private := map[string]bool{}
	for _, a := range all {
		private[a.Item.ID] = a.Item.Visibility == workspace.Private
	}
	for i := range all {
		if it := &all[i].Item; !private[it.ID] {
			it.Edges = slices.DeleteFunc(it.Edges, func(edge workspace.Edge) bool { return private[edge.To] })
		}
	}
}

func (c *Client) archive(ctx context.Context) ([]api.Archived, error) {
	if err := c.needWorkspace(ctx); err != nil {
		return nil, err
	}
	return remote.List[api.Archived](ctx, c.conn, c.path("/archive"))
}

// Import adds the items that [Client.Export] wrote, all of them or none, with
// their ids, stamps and history. One that is here already takes the file's form if
// that is later, unless it has changed here too. Captures stay on this machine. If they are all from one repo that does not use
// this workspace, they become this repo's, since no one else would check them.
func (c *Client) Import(ctx context.Context, r io.Reader) (*Imported, error) {
	if c.place.Workspace == "" {
		return nil, errNoWorkspace
	}
	if c.agent.Unattended {
		return nil, errors.New("only the user can import notes, since they bring other members' names and confirmations; they can run `memo import` in their own terminal")
	}
	all, err := portable.ReadExport(r)
	if err != nil {
		return nil, fmt.Errorf("nothing was imported from the file: %w", err)
	}
	stranger, err := c.soleStranger(ctx, all)
	if err != nil {
		return nil, err
	}
	imported, err := c.land(ctx, importOf(all, stranger))
	if err == nil && stranger != "" && imported.Items > 0 {
		c.opts.Notice(fmt.Sprintf("the notes were written in %s, and are this repo's now", stranger))
	}
	return imported, err
}

// soleStranger returns the items' repo, if they have only one and it is not one of
// the workspace's.
func (s *session) soleStranger(ctx context.Context, all []api.Archived) (string, error) {
	if len(all) == 0 || slices.ContainsFunc(all, func(a api.Archived) bool { return a.Item.Repo != all[0].Item.Repo }) {
		return "", nil
	}
	repo := all[0].Item.Repo
	info, err := call[api.Workspace](ctx, s.conn, http.MethodGet, s.path(""), nil)
	if err != nil || repo == s.place.Repo || slices.ContainsFunc(info.Repos, func(r api.PipelineRepo) bool { return r.Repo == repo }) {
		return "", err
	}
	return repo, nil
}

// importOf leaves the items of the repo adopted for the gateway to stamp as the
// caller's repo's.
func importOf(all []api.Archived, adopted string) api.Import {
	request := api.Import{Items: []workspace.Item{}, History: map[string][]api.Event{}}
	for _, a := range all {
		if a.Item.Repo == adopted {
			a.Item.Repo = ""
		}
		request.Items, request.History[a.Item.ID] = append(request.Items, a.Item), a.History
	}
	return request
}

// land imports items in one transaction, then the captures among them, and reads how
// they stand here.
func (c *Client) land(ctx context.Context, request api.Import) (*Imported, error) {
	var captures, others []api.Archived
	var secrets []string
	request.Items = slices.DeleteFunc(request.Items, func(it workspace.Item) bool {
		a := api.Archived{Item: it, History: request.History[it.ID]}
		if found := it.Secrets(); len(found) > 0 {
			secrets = append(secrets, fmt.Sprintf("%s (%s)", strings.Join(found, ", "), workspace.ShortID(it.ID)))
		}
		if !c.staysHere(&it) {
			others = append(others, a)
			return false
		}
		captures = append(captures, a)
		delete(request.History, it.ID)
		return true
	})
	for i := range request.Items {
		request.Items[i].Clean()
	}
	answer, err := call[api.Imported](ctx, c.conn, http.MethodPost, c.path("/imports"), request)
	if err != nil {
		return nil, err
	}
	if len(secrets) > 0 {
		c.opts.Notice(redaction(secrets))
	}
	v, err := c.view(ctx)
	if err != nil {
		return nil, fmt.Errorf("the notes were imported, and could not be read back: %w", err)
	}
	defer v.close()
	if err := c.importCaptures(v, captures, others, answer); err != nil {
		return nil, fmt.Errorf("all but the captured notes were imported: %w; import again for those", err)
	}
	imported := &Imported{Items: len(answer.Added), Updated: len(answer.Updated), Skipped: answer.Skipped, Kept: answer.Kept, States: map[workspace.State]int{}}
	for _, id := range answer.Added {
		if it, err := v.items.Find(id); err == nil {
			imported.States[v.read(it).State]++
		}
	}
	return imported, nil
}

// ExportCopy is [Client.Export] from this machine's copy, which has no history. It
// needs no gateway, so it can save the items of one that is lost.
func ExportCopy(ctx context.Context, opts Options, w io.Writer) (*Exported, error) {
	c, err := open(opts, func(s *session) error {
		clone, joined := s.recorded()
		if !joined {
			return ErrNotJoined
		}
		if s.place = clone.Place; opts.Workspace != "" {
			s.place.Workspace = opts.Workspace
		}
		return s.openLocal(ctx)
	})
	if err != nil {
		return nil, err
	}
	defer func() { _ = c.Close() }()
	if c.local.Touched(ctx).IsZero() {
		return nil, errors.New("this machine has no complete copy of the workspace; run `memo export` where the gateway answers")
	}
	var all []api.Archived
	c.reader = reader{Version: readerVersion, Member: api.Member{ID: c.place.Member}}
	err = c.notes().Copied().Each(ctx, func(it *workspace.Item) bool {
		all = append(all, api.Archived{Item: *it})
		return true
	})
	if err != nil {
		return nil, err
	}
	slices.Reverse(all)
	return c.writeExport(ctx, w, all)
}
