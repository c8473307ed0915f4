package wire

import "testing"

func TestARecordOfVersion1Opens(t *testing.T) {
	r, err := loadRecord("../../testdata/formats/v1")
	if err != nil || !r.found || r.Harnesses[0] != "claude" || string(r.Files["AGENTS.md"].Content) != "# Shop\n" {
		t.Errorf("got %+v: %v", r, err)
	}
}
