package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

func TestSharedNotesMoveToTheRepoAndBack(t *testing.T) {
	t.Parallel()
	url, invite := serveGateway(t)
	remote := bareShop(t)
	ann, bob := cloneAs(t, "Ann", remote), cloneAs(t, "Bob", remote)
	ann.run("init", "--gateway", url, "--invite", invite())
	ann.share()
	bob.share()
	bob.run("init", "--gateway", url, "--invite", invite())
	old := ann.noteOn("tax.ts#tax", "Tax is rounded")
	bob.run("note", "Tax is rounded half up", "--evidence", "tax.ts#tax", "--supersedes", old, "--tag", "money")
	euros := bob.noteOn("charge.ts#charge", "Charges are in euros")
	ann.run("dispute", euros, "Not in Sweden")
	ann.run("note", "We ship on Mondays", "--confirm", "--type", "decision")
	ann.run("note", "I like tabs", "--private", "--confirm")
	want := ann.sharedNotes()
	same := func(people ...person) {
		t.Helper()
		for _, p := range people {
			if got := p.sharedNotes(); got != want {
				t.Fatalf("the notes were:\n%s\nand are:\n%s", want, got)
			}
		}
	}
	same(bob)

	ann.has(ann.run("move", "--to", "repo", "--dry-run"), "4 shared notes would move", "Mondays", "!tabs")
	ann.says(1, "add --yes", "move", "--to", "repo")
	ann.in(ann.dir, "CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=s").says(1, "only the user", "move", "--to", "repo", "--yes")
	ann.none(ann.git("status --porcelain"))

	// A copy is where an interrupted move stops, and a note that differs since stays.
	ann.run("move", "--to", "repo", "--keep", "--yes")
	same(ann, bob)
	bob.run("update", euros, "--tag", "money")
	ann.says(1, "has another form of it", "move", "--to", "repo", "--yes")
	ann.sh("find .agents/memo -name 'charges-*' -delete")
	want = ann.sharedNotes()
	backup := decoded[client.Moved](ann, "move", "--to", "repo", "--yes").Backup
	ann.has(ann.run("move", "--to", "repo"), "No shared note moved")
	same(ann)
	bob.none(bob.sharedNotes())
	ann.has(ann.sh("cat .agents/memo/*"), "!tabs")

	// The backup makes up for a file that is lost before it is committed.
	ann.sh("find .agents/memo -name 'charges-*' -delete")
	ann.run("import", backup)
	ann.run("move", "--to", "repo", "--yes")
	ann.share()
	bob.share()
	same(ann, bob, cloneAs(t, "Cy", remote))

	// Bob's copy saw the notes leave, and must not take their return for a restore.
	ann.run("move", "--to", "gateway", "--yes")
	if _, err := os.Stat(filepath.Join(ann.dir, client.NotesFolder)); err == nil {
		t.Error("the folder is still there")
	}
	ann.share()
	bob.share()
	same(bob, ann)
	bob.run("update", euros, "--private") // which only its author may
	ann.finds(ann.noteOn("checkout.ts#checkout", "Checkout adds tax"), workspace.Verified)
	ann.none(ann.git("status --porcelain"))
	ann.has(ann.run("list"), "I like tabs")
}

func TestANoteThatWasSharedIntoAFileMovesToTheGateway(t *testing.T) {
	t.Parallel()
	ann := cloneAs(t, "Ann", shopWithNotes(t))
	id := decoded[workspace.Reading](ann, "note", "Charges are in euros", "--evidence", "charge.ts#charge", "--private").ID
	ann.run("update", id, "--share")
	ann.write(".agents/memo/broken.md", "<<<<<<< ours\n")
	want := ann.sharedNotes()
	ann.write(".agents/memo/so.md", "---\nevidence: [item:"+id[:8]+"]\n---\nSo refunds are too\n")
	ann.says(1, "memo init --local", "move", "--to", "gateway", "--yes")
	ann.run("init", "--local")
	ann.has(ann.run("move", "--to", "gateway", "--yes"), "Moved 3 notes")
	ann.has(ann.sharedNotes(), append(strings.Split(want, "\n"), "[item:"+id+"]")...)
	ann.has(ann.sh("ls .agents/memo"), "broken.md", "!charges")
}
