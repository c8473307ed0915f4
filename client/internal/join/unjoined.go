package join

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/memo/memo/client/internal/notefile"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/internal/home"
)

// hasNoteFolder reports whether the work tree keeps shared notes, so that it needs no init.
func (l *Link) hasNoteFolder() bool {
	return l.Repo != nil && notefile.Folder{Repo: l.Repo}.Exists()
}

// orUnjoined opens a clone that has notes of its own, and otherwise returns why it is not set up.
func (l *Link) orUnjoined(ctx context.Context, notSetUp error) error {
	if !l.hasNoteFolder() {
		return notSetUp
	}
	l.Conn.Close()
	l.Unjoined, l.InRepo = true, true
	if _, known := l.Config.Unjoined[l.Repo.CommonDir]; !known && !home.IsWritable(l.Home) {
		if err := l.moveToScratch(); err != nil {
			return err
		}
	}
	if !l.isEnrolled() {
		return l.enroll(ctx)
	}
	return l.useEnrolled(ctx)
}

// moveToScratch keeps the user's settings, and takes all else from a temporary folder.
func (l *Link) moveToScratch() (err error) {
	if l.Home, err = home.Scratch(l.UserHome); err != nil {
		return err
	}
	return l.reloadEnrolled()
}

func (l *Link) reloadEnrolled() error {
	config, err := home.Load(string(l.Home))
	if err == nil {
		l.Config.Unjoined, l.Config.Gateways[Local] = config.Unjoined, config.Gateways[Local]
	}
	return err
}

// isEnrolled reports whether the clone, with the origin that it has now, has a workspace on
// the embedded gateway. A folder that cannot be written has to do with an older record.
func (l *Link) isEnrolled() bool {
	clone, known := l.Config.Unjoined[l.Repo.CommonDir]
	return known && (l.hasOriginOf(clone) || l.originSpelling() == "" || !home.IsWritable(l.Home))
}

func (l *Link) useEnrolled(ctx context.Context) error {
	l.Place = l.Config.Unjoined[l.Repo.CommonDir].Place
	if err := l.connect(ctx); err != nil {
		return err
	}
	if err := l.enter(ctx); err != nil {
		return err
	}
	return l.nameMember(ctx, Request{})
}

// enroll gives the clone a workspace on the embedded gateway, for the notes that may not go
// in the repo. A session's hook and its MCP server both try that as it starts.
func (l *Link) enroll(ctx context.Context) error {
	unlock, err := home.Lock(ctx, l.Home.EnrollLock())
	if err != nil {
		return err
	}
	defer unlock()
	if err := l.reloadEnrolled(); err != nil {
		return err
	}
	if l.isEnrolled() {
		return l.useEnrolled(ctx)
	}
	l.copyOnly = false
	return l.Join(ctx, Request{Gateway: Local, KeepWorkspace: func(_, _ string) (bool, error) { return true, nil }})
}

// enrolled returns the record that the clone has from before any init, or else the one given.
func (l *Link) enrolled(ctx context.Context, recorded home.Clone) home.Clone {
	clone, known := l.Config.Unjoined[l.Repo.CommonDir]
	if !known {
		return recorded
	}
	if same, _ := l.isSameClone(ctx, clone); !same && !l.hasOriginOf(clone) && l.originSpelling() != "" {
		return recorded
	}
	return clone
}

// nameMember has the embedded gateway's member go by git's user.name until an init settles
// the name, since a clone is often read before its user has told git who they are.
func (l *Link) nameMember(ctx context.Context, how Request) error {
	if l.Embedded == nil || len(l.Config.Unjoined) == 0 {
		return nil
	}
	for _, clone := range l.Config.Clones {
		if clone.Gateway == Local {
			return nil
		}
	}
	name := cmp.Or(how.Name, l.Repo.UserName(ctx))
	if name == "" || !home.IsWritable(l.Home) {
		return nil
	}
	if renamed, err := l.Embedded.RenameLocal(ctx, name); err != nil || !renamed {
		return err
	}
	for _, clone := range l.Config.Unjoined {
		if err := os.Remove(l.Home.Identity(Local, l.Conn.Key, clone.Repo)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

// SessionHome returns the folder for what sessions were served and did. That is a temporary
// one for a clone that needs no init, where memo's own cannot be written.
func (l *Link) SessionHome() home.Folder {
	if _, joined := l.recorded(); joined || !l.hasNoteFolder() || home.IsWritable(l.UserHome) {
		return l.UserHome
	}
	scratch, err := home.Scratch(l.UserHome)
	if err != nil {
		return l.UserHome
	}
	return scratch
}

// FindCode is [Link.FindWorkspace], except that a clone with no workspace gets only a cache
// for its code graph.
func (l *Link) FindCode(ctx context.Context) (err error) {
	if err := l.FindWorkspace(ctx); !errors.Is(err, ErrNotJoined) || l.Repo == nil {
		return err
	}
	l.Conn.Close()
	l.Place, l.Conn, l.codeOnly = home.Place{}, remote.Conn{}, true
	if !home.IsWritable(l.Home) {
		l.Home, err = home.Scratch(l.UserHome)
	}
	return err
}
