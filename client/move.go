package client

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/memo/memo/client/internal/notefile"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/client/internal/replica"
	"github.com/memo/memo/client/internal/transfer"
	"github.com/memo/memo/client/internal/view"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/atomicfile"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// Moving says which way [Client.Move] takes a repo's shared notes.
type Moving struct {
	ToRepo bool // from the gateway to the work tree's files; otherwise the other way
	Keep   bool // copy them, and leave the originals
	DryRun bool
	// Confirm, if set, is shown a plan that has notes to move. Its error stops the move.
	Confirm func(plan *Moved) error
}

// Moved is what [Client.Move] did, or would do.
type Moved struct {
	Notes []MovedNote `json:"notes"` // oldest first
	Stay  []api.Kept  `json:"stay"`  // shared notes that are left where they were
	// InRepo says that the clone's new shared notes go to files, once it is opened again.
	InRepo bool `json:"in_repo"`
	// Backup is an export of the notes that left the gateway, with their histories.
	Backup string `json:"backup,omitempty"`
}

// MovedNote is a note that moves, and the file that it goes to or comes from.
type MovedNote struct {
	ID     string         `json:"id"`
	Type   workspace.Type `json:"type"`
	Text   string         `json:"text"`
	Author string         `json:"author"`
	File   string         `json:"file"`
}

// Move takes this repo's shared notes from the gateway to files of the work tree, or back,
// and has the clone's new notes follow them. A note leaves one place only once the other
// has it, so an interrupted move loses nothing, and another finishes it.
func (c *Client) Move(ctx context.Context, how Moving) (*Moved, error) {
	if err := c.checkMayMove(ctx, how); err != nil {
		return nil, err
	}
	v, err := c.views.OpenLocal(ctx)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	m := &mover{Client: c, Moving: how, v: v}
	if err := m.plan(); err != nil || how.DryRun {
		return m.result(), err
	}
	if len(m.Notes) > 0 && how.Confirm != nil {
		if err := how.Confirm(m.result()); err != nil {
			return nil, err
		}
	}
	if how.ToRepo {
		err = m.toRepo()
	} else {
		err = m.toGateway()
	}
	if err != nil {
		return nil, fmt.Errorf("the move stopped with no note lost, and can be run again: %w", err)
	}
	moved := m.result()
	moved.InRepo, err = c.link.SetInRepo(ctx, how.ToRepo)
	return moved, err
}

func (c *Client) checkMayMove(ctx context.Context, how Moving) error {
	if err := c.link.NeedRepo(); err != nil {
		return err
	}
	switch {
	case c.agent.Unattended && !how.DryRun:
		return problem.New("only the user can move notes, since that changes who reads them", "they can run `memo move` in their own terminal")
	case c.link.Unjoined && !how.ToRepo:
		return problem.New("this clone has no gateway to move the notes to", "join one with `memo init --gateway URL`, or this machine's with `memo init --local`")
	}
	c.conn.Resume()
	if err := c.needWorkspace(ctx); err != nil {
		return err
	}
	me, err := c.Me(ctx)
	if err == nil && (me.Key.ReadOnly || c.replica.Binding().Role != api.RoleMember) && !how.DryRun {
		return &api.Error{Code: api.Forbidden, Message: "only a member of this workspace, with a key that may write, can move its notes", Hint: "ask one to"}
	}
	return err
}

// A mover makes one move.
type mover struct {
	*Client
	Moving
	transfer.Move
	v       *view.View
	archive []protocol.Archived // the gateway's notes
	files   map[string]string   // by id
	backup  string
}

func (m *mover) plan() (err error) {
	var inRepo []*workspace.Item
	m.files = map[string]string{}
	err = m.v.Notes.Files().Each(m.v.Ctx, func(it *workspace.Item) bool {
		inRepo, m.files[it.ID] = append(inRepo, it), it.File
		return true
	})
	if err != nil {
		return err
	}
	slices.Reverse(inRepo)
	for _, it := range inRepo {
		m.completeCitations(it)
		it.Edges = slices.DeleteFunc(it.Edges, func(edge workspace.Edge) bool { return m.v.Notes.IsPrivate(edge.To) })
	}
	onGateway, err := m.readGateway()
	if !m.ToRepo {
		m.Move = transfer.PlanMove(inRepo, onGateway)
		return err
	}
	// A pipeline's other repos keep theirs, and a rejected note is only its writer's.
	onGateway = slices.DeleteFunc(onGateway, func(it *workspace.Item) bool { return it.Repo != m.v.RepoKey || it.Gate == workspace.GateRejected })
	for _, file := range inRepo {
		m.linkTo(file, onGateway)
	}
	m.Move = transfer.PlanMove(onGateway, inRepo)
	return err
}

func (m *mover) readGateway() (items []*workspace.Item, err error) {
	m.archive, err = remote.Archive.Call(m.v.Ctx, m.conn)
	transfer.UnlinkPrivate(m.archive)
	for _, a := range m.archive {
		items = append(items, new(a.Item))
	}
	return items, err
}

// completeCitations spells out the short ids that a person may write in a file, since the
// gateway takes only whole ones.
func (m *mover) completeCitations(it *workspace.Item) {
	for i, spelling := range it.Evidence {
		if e, _ := workspace.ParseEvidence(spelling); e.Kind == workspace.ItemEvidence {
			if cited, err := m.v.Notes.Find(e.Text); err == nil {
				it.Evidence[i] = "item:" + cited.ID
			}
		}
	}
}

// linkTo gives an edge to the gateway's notes that supersede a file's. Only this machine
// knew of that, since the gateway cannot point at a file.
func (m *mover) linkTo(file *workspace.Item, onGateway []*workspace.Item) {
	edge := workspace.Edge{Kind: workspace.Supersedes, To: file.ID}
	for _, replacement := range m.v.Notes.Superseding(file.ID) {
		i := slices.IndexFunc(onGateway, func(it *workspace.Item) bool { return it.ID == replacement.ID })
		if i >= 0 && !slices.Contains(onGateway[i].Edges, edge) {
			onGateway[i].Edges = append(slices.Clip(onGateway[i].Edges), edge)
		}
	}
}

func (m *mover) result() *Moved {
	moved := &Moved{Notes: []MovedNote{}, Stay: m.Stay, InRepo: m.link.InRepo, Backup: m.backup}
	for _, it := range m.Notes {
		file, exists := m.files[it.ID]
		if !exists {
			file = notefile.PathOf(it)
		}
		moved.Notes = append(moved.Notes, MovedNote{it.ID, it.Type, it.Text, it.Author, file})
	}
	return moved
}

// holdBack leaves where they were the notes for which reason gives one.
func (m *mover) holdBack(reason func(*workspace.Item) string) {
	m.Notes = slices.DeleteFunc(m.Notes, func(it *workspace.Item) bool {
		why := reason(it)
		if why != "" {
			m.Stay = append(m.Stay, api.Kept{ID: it.ID, Reason: why})
		}
		return why != ""
	})
}

func (m *mover) toRepo() error {
	if err := (notefile.Folder{Repo: m.repo}).Create(); err != nil {
		return err
	}
	if err := m.v.Notes.WriteFiles(m.Copies); err != nil || m.Keep || len(m.Notes) == 0 {
		return err
	}
	if ignored, _ := m.repo.Ignored(m.v.Ctx, notefile.ReadMe); ignored[notefile.ReadMe] {
		return problem.New("git ignores "+notefile.Dir+", so the notes could not be committed", "`git check-ignore -v "+notefile.ReadMe+"` names the rule to change")
	}
	if err := m.saveBackup(); err != nil {
		return err
	}
	gone := map[string]bool{}
	for batch := range slices.Chunk(m.Notes, protocol.MaxBatch) {
		ids, err := m.replica.MoveOut(m.v.Ctx, batch...)
		if err != nil {
			return err
		}
		for _, id := range ids {
			gone[id] = true
		}
	}
	var outdated []string // their authors may have made them private
	m.holdBack(func(it *workspace.Item) string {
		if gone[it.ID] {
			return ""
		}
		if slices.Contains(m.Copies, it) {
			outdated = append(outdated, it.ID)
		}
		return "it changed on the gateway meanwhile; move again"
	})
	return m.v.Notes.RemoveFile(outdated...)
}

// saveBackup guards against the loss of files that are not committed yet.
func (m *mover) saveBackup() error {
	leaving := map[string]bool{}
	for _, it := range m.Notes {
		leaving[it.ID] = true
	}
	var export bytes.Buffer
	notes := slices.DeleteFunc(slices.Clone(m.archive), func(a protocol.Archived) bool { return !leaving[a.Item.ID] })
	if err := transfer.WriteExport(&export, m.conn.Workspace, notes); err != nil {
		return err
	}
	m.backup = m.link.Home.Moved(workspace.ShortID(workspace.NewID()))
	if err := atomicfile.MkdirAll(filepath.Dir(m.backup), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(m.backup, export.Bytes(), 0o600)
}

func (m *mover) toGateway() error {
	if err := m.upload(); err != nil {
		return err
	}
	onGateway, err := m.readGateway()
	if err != nil {
		return err
	}
	arrived := map[string]*workspace.Item{}
	for _, it := range onGateway {
		arrived[it.ID] = it
	}
	now := m.replica.ReadLocal(m.v.Ctx).Files() // a file may have been edited since the plan
	m.holdBack(func(it *workspace.Item) string {
		switch file, _ := now.WithPrefix(m.v.Ctx, it.ID); {
		case arrived[it.ID] == nil:
			return "the gateway has deleted a note with this id; delete the file too, or its id line"
		case len(file) > 0 && file[0].Revision != it.Revision:
			return "its file changed meanwhile; make the gateway's right with `memo update`, and delete the file"
		}
		return ""
	})
	if m.Keep {
		return nil
	}
	var ids []string
	for _, it := range m.Notes {
		ids = append(ids, it.ID)
	}
	if err := m.v.Notes.RemoveFile(ids...); err != nil {
		return err
	}
	return notefile.Folder{Repo: m.repo}.RemoveIfEmpty()
}

// upload gives each note to the member whose name its file has.
func (m *mover) upload() error {
	members, err := remote.Members.Call(m.v.Ctx, m.conn)
	if err != nil || len(m.Copies) == 0 {
		return err
	}
	ids := map[string]string{}
	for _, member := range members {
		ids[member.Name] = member.ID
	}
	notes := make([]protocol.Archived, len(m.Copies))
	for i, it := range m.Copies {
		notes[i].Item = *it
		notes[i].Item.AuthorID = ids[it.Author]
		if d := it.Dispute; d != nil {
			notes[i].Item.Dispute = &workspace.Dispute{By: d.By, ByID: ids[d.By], Reason: d.Reason, Time: d.Time}
		}
	}
	if _, err := remote.Import.Call(m.v.Ctx, m.conn, replica.ImportOf(notes, m.v.RepoKey)); err != nil {
		return err
	}
	return m.replica.Pull(m.v.Ctx)
}
