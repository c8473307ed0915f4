package meter

import (
	"testing"

	"github.com/memo/memo/client"
)

func TestFiguresOfVersion1Open(t *testing.T) {
	if got := loadFigures(&client.Clone{StateDir: "../../../testdata/formats/v1"}); !got.Known || got.Asked.IsZero() {
		t.Errorf("got %+v", got)
	}
}

func TestABalanceOfVersion1Opens(t *testing.T) {
	if got := Balance("../../../testdata/formats/v1/balance.json").load()["claude-opus-5-5"]; got.Outputs != 1 || got.Net() <= 0 {
		t.Errorf("got %+v", got)
	}
}
