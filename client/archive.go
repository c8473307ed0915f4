package client

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/join"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/client/internal/replica"
	"github.com/memo/memo/client/internal/transfer"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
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
	if err := c.needWorkspace(ctx); err != nil {
		return nil, err
	}
	v, err := c.views.OpenLocal(ctx) // which pins the files that people wrote
	if err != nil {
		return nil, err
	}
	defer v.Close()
	return c.export(ctx, w, c.replica.Archive)
}

// ExportCopy is [Client.Export] from this machine's copy, which has no history. It
// needs no gateway, so it can save the items of one that is lost.
func ExportCopy(ctx context.Context, opts Options, w io.Writer) (*Exported, error) {
	c, err := open(ctx, opts, (*join.Link).FindRecord)
	if err != nil {
		return nil, err
	}
	defer func() { _ = c.Close() }()
	return c.export(ctx, w, c.replica.ArchiveCopy)
}

// export writes the notes that read returns.
func (c *Client) export(ctx context.Context, w io.Writer, read func(context.Context) ([]protocol.Archived, error)) (*Exported, error) {
	all, err := read(ctx)
	if err != nil {
		return nil, err
	}
	if err := transfer.WriteExport(w, c.conn.Workspace, all); err != nil {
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

// Import adds the items that [Client.Export] wrote, all of them or none, with
// their ids, stamps and history. One that is here already takes the file's form if
// that is later, unless it has changed here too. Captures stay on this machine. If
// the items are all from one repo that does not use this workspace, they become this
// repo's, since no one else would check them.
func (c *Client) Import(ctx context.Context, r io.Reader) (*Imported, error) {
	if c.conn.Workspace == "" {
		return nil, errNoWorkspace
	}
	if c.agent.Unattended {
		return nil, problem.New("only the user can import notes, since they bring other members' names and confirmations", "they can run `memo import` in their own terminal")
	}
	all, err := transfer.ReadExport(r)
	if err != nil {
		return nil, fmt.Errorf("nothing was imported from the file: %w", err)
	}
	foreign, err := c.foreignRepo(ctx, all)
	if err != nil {
		return nil, err
	}
	imported, err := c.importNew(ctx, replica.ImportOf(all, foreign))
	if err == nil && foreign != "" && imported.Items > 0 {
		c.link.Notice(fmt.Sprintf("the notes were written in %s, and are this repo's now", foreign))
	}
	return imported, err
}

// foreignRepo returns the items' repo, if they have only one and it is not one of
// the workspace's.
func (c *Client) foreignRepo(ctx context.Context, all []protocol.Archived) (string, error) {
	if len(all) == 0 || slices.ContainsFunc(all, func(a protocol.Archived) bool { return a.Item.Repo != all[0].Item.Repo }) {
		return "", nil
	}
	repo := all[0].Item.Repo
	info, err := remote.Describe.Call(ctx, c.conn)
	if err != nil || repo == c.link.Place.Repo || slices.ContainsFunc(info.Repos, func(r api.PipelineRepo) bool { return r.Repo == repo }) {
		return "", err
	}
	return repo, nil
}

// importNew sends each note where a new one would go. It skips those that the files have,
// which a copy on the gateway would hide from then on.
func (c *Client) importNew(ctx context.Context, request protocol.Import) (*Imported, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	var files []*workspace.Item
	known := len(request.Items)
	request.Items = slices.DeleteFunc(request.Items, func(it workspace.Item) bool {
		it.Clean()
		switch {
		case v.Notes.IsInRepo(it.ID) || v.Notes.HasFileLike(&it):
		case c.replica.GoesInRepo(&it) && cmp.Or(it.Repo, v.RepoKey) == v.RepoKey && !v.Notes.Has(ctx, it.ID) && it.Validate() == nil:
			it.Author = cmp.Or(it.Author, v.Notes.Reader.Name)
			files = append(files, &it)
		default:
			return false
		}
		delete(request.History, it.ID)
		return true
	})
	known -= len(request.Items) + len(files)
	imported, err := c.importItems(ctx, request)
	if err != nil {
		return nil, err
	}
	if imported.Skipped += known; len(files) == 0 {
		return imported, nil
	}
	if err := v.Notes.WriteFiles(files); err != nil {
		return nil, problem.Wrap(fmt.Errorf("the notes for %s were not imported: %w", NotesFolder, err), "import again for those")
	}
	for _, it := range files {
		it.Repo = v.RepoKey
		imported.Items++
		imported.States[v.Read(it).State]++
	}
	return imported, v.Notes.Finish()
}

// importItems imports, and counts how the new items stand in this checkout.
func (c *Client) importItems(ctx context.Context, request protocol.Import) (*Imported, error) {
	var secrets []string
	for _, it := range request.Items {
		if found := it.Secrets(); len(found) > 0 {
			secrets = append(secrets, fmt.Sprintf("%s (%s)", strings.Join(found, ", "), workspace.ShortID(it.ID)))
		}
	}
	answer, err := c.replica.Import(ctx, request, c.pinAwaited)
	if answer != nil && len(secrets) > 0 {
		c.link.Notice(redaction(secrets))
	}
	if err != nil {
		return nil, err
	}
	v, err := c.views.OpenLocal(ctx)
	if err != nil {
		return nil, fmt.Errorf("the notes were imported, and could not be read back: %w", err)
	}
	defer v.Close()
	imported := &Imported{Items: len(answer.Added), Updated: len(answer.Updated), Skipped: answer.Skipped, Kept: answer.Kept, States: map[workspace.State]int{}}
	for _, id := range answer.Added {
		if it, err := v.Notes.Find(id); err == nil {
			imported.States[v.Read(it).State]++
		}
	}
	return imported, nil
}

// BringItems copies in the items that this repo had on the embedded gateway before
// the clone joined a team. Private items stay private, and the originals stay
// where they are.
func (c *Client) BringItems(ctx context.Context) (*Imported, error) {
	former, joined, err := c.link.Former()
	switch {
	case err != nil:
		return nil, err
	case !joined:
		return nil, errNoWorkspace
	case c.link.Embedded != nil:
		return nil, problem.New("this clone is still on the embedded gateway", "bring its notes to a team with `memo init --gateway URL --copy-items`")
	case former == nil:
		return &Imported{States: map[workspace.State]int{}}, nil
	}
	all, err := c.link.FormerItems(ctx, *former)
	if err != nil {
		return nil, fmt.Errorf("read the embedded gateway: %w", err)
	}
	me, err := c.Me(ctx)
	if err != nil {
		return nil, err
	}
	for i := range all {
		if it := &all[i].Item; it.AuthorID == former.Member {
			it.Author, it.AuthorID = me.Member.Name, me.Member.ID
		}
	}
	return c.importItems(ctx, replica.ImportOf(all, former.Repo))
}

// Withdrawn counts what [Client.WithdrawCaptures] did.
type Withdrawn struct {
	Items int `json:"items"`
}

// WithdrawCaptures deletes from every workspace on the gateway the member's captured
// notes that they have not shared. This machine keeps them, under new ids.
func (c *Client) WithdrawCaptures(ctx context.Context) (*Withdrawn, error) {
	moved, err := c.replica.WithdrawCaptures(ctx)
	return &Withdrawn{Items: moved}, err
}
