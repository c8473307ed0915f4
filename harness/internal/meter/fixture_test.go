package meter

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memo/memo/client"
)

func TestFiguresOfVersion1Open(t *testing.T) {
	if got := loadFigures(&client.Clone{StateDir: "../../../testdata/formats/v1"}); !got.Known || got.Asked.IsZero() {
		t.Errorf("got %+v", got)
	}
}

func TestABalanceOfVersion1Opens(t *testing.T) {
	tallies, err := Balance("../../../testdata/formats/v1/balance.json").load()
	if got := tallies["claude-opus-5-5"]; err != nil || got.Outputs != 1 || got.Net() <= 0 {
		t.Errorf("got %+v", got)
	}
}

func TestANewerBalanceIsLeftAlone(t *testing.T) {
	const newer = `{"version":99,"models":[]}`
	path := filepath.Join(t.TempDir(), "balance.json")
	if err := os.WriteFile(path, []byte(newer), 0o600); err != nil {
		t.Fatal(err)
	}
	err := Balance(path).Add(t.Context(), "m", Tally{Injected: 1})
	if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "newer memo") || string(after) != newer {
		t.Errorf("got %v, and the file has %s", err, after)
	}
}
