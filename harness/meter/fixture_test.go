package meter

import (
	"testing"

	"github.com/memo/memo/client"
)

func TestFiguresOfVersion1Open(t *testing.T) {
	if got := loadFigures(&client.Clone{StateDir: "../../testdata/formats/v1"}); !got.Known || got.Asked.IsZero() {
		t.Errorf("got %+v", got)
	}
}
