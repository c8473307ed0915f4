package remote

import "testing"

func TestAPauseOfVersion1Opens(t *testing.T) {
	if got := loadBackoff("../../../testdata/formats/v1/pause.json").pause; got.Failures != 1 || got.Until.IsZero() || got.Cause != "it does not answer" {
		t.Errorf("got %+v", got)
	}
}
