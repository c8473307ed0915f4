package local

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

func fixture(t *testing.T) []byte { return unpacked(t, "copy.db.gz") }

func unpacked(t *testing.T, name string) []byte {
	packed, err := os.ReadFile("../../../testdata/formats/v1/" + name)
	if err != nil {
		t.Fatal(err)
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func openWith(t *testing.T, content []byte) *DB {
	path := filepath.Join(t.TempDir(), "copy.db")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	db, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func texts(t *testing.T, db *DB) (all string, err error) {
	err = Items{Copy: db}.Each(t.Context(), func(it *workspace.Item) bool { all += it.Text + ". "; return true })
	return all, err
}

func TestACopyOfVersion1Opens(t *testing.T) {
	ctx, db := t.Context(), openWith(t, fixture(t))
	if got, err := texts(t, db); got != "Carts expire. Totals are in pence. " {
		t.Errorf("with its outbox it has %q: %v", got, err)
	}
	if err := db.Overlay(ctx, func() ([]Layer, error) { return nil, nil }); err != nil {
		t.Fatal(err)
	}
	if got, err := texts(t, db); got != "Refunds are manual. Totals are in cents. " {
		t.Errorf("without, it has %q: %v", got, err)
	}
	var data []byte
	if err := db.sql.QueryRowContext(ctx, `SELECT data FROM cache WHERE key GLOB 'shared:*'`).Scan(&data); err != nil {
		t.Fatal(err)
	}
	if facts, err := codegraph.UnmarshalFacts(data); err != nil || facts.SymbolCount() != 1 {
		t.Errorf("its facts are %+v: %v", facts, err)
	}
}

// rebuild does what a client does: it mends the copy, starts a new epoch in it and
// reads that.
func rebuild(t *testing.T, db *DB) (string, error) {
	it := &workspace.Item{ID: workspace.NewID(), Text: "New"}
	page := &protocol.Changes{Epoch: workspace.NewID(), Seq: 1, Member: "m", Changes: []protocol.Change{{ID: it.ID, Item: it}}}
	if err := db.Reopen(t.Context()); err != nil {
		return "", err
	}
	if err := db.Apply(t.Context(), Position{}, page); err != nil {
		return "", err
	}
	return texts(t, db)
}

func TestACopyWithAnyPageDamagedIsRebuilt(t *testing.T) {
	const pageSize = 4096
	sound, random := fixture(t), rand.NewChaCha8([32]byte{})
	for start := 0; start < len(sound); start += pageSize {
		content := bytes.Clone(sound)
		_, _ = random.Read(content[start : start+pageSize])
		db := openWith(t, content)
		got, err := rebuild(t, db)
		if errors.Is(err, ErrDamaged) {
			got, err = rebuild(t, db)
		}
		if got != "New. " {
			t.Errorf("page %d: got %q: %v", start/pageSize+1, got, err)
		}
	}
}

func TestACopyThatIsDeletedWhileOpenIsRebuilt(t *testing.T) {
	db := openWith(t, fixture(t))
	if err := os.RemoveAll(filepath.Dir(db.path)); err != nil {
		t.Fatal(err)
	}
	if _, err := rebuild(t, db); err != nil {
		t.Fatal(err)
	}
	other, err := Open(t.Context(), db.path)
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	if got, err := texts(t, other); got != "New. " {
		t.Errorf("another process reads %q: %v", got, err)
	}
}

func TestCapturesOfVersion1Open(t *testing.T) {
	captures := &Captures{Path: filepath.Join(t.TempDir(), "captured.db"), Warn: func(text string) { t.Error(text) }}
	if err := os.WriteFile(captures.Path, unpacked(t, "captured.db.gz"), 0o600); err != nil {
		t.Fatal(err)
	}
	defer captures.Close()
	items := Items{Sources: []Source{captures}, Scope: Scope{Repo: "example.com/acme/shop"}}
	all, err := captures.Archive(t.Context(), items)
	if err != nil || len(all) != 1 || all[0].Item.Text != "Totals are in pence" || all[0].History[1].Detail != "Totals are in cents" {
		t.Fatalf("got %+v: %v", all, err)
	}
	if replaced, err := items.Supersessions(t.Context()); len(replaced[all[0].Item.ID]) != 1 {
		t.Errorf("it is superseded by %v: %v", replaced, err)
	}
}
