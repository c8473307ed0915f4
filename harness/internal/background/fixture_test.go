package background

import (
	"encoding/json"
	"os"
	"testing"
)

// The fixture is too old for a worker to take, so the test reads it as one would.
func TestAJobOfVersion1Opens(t *testing.T) {
	var e entry
	data, err := os.ReadFile("../../../testdata/formats/v1/job.json")
	if err != nil || json.Unmarshal(data, &e) != nil || e.Version != version || e.Asked.IsZero() || e.Kind != "figures" || e.Root == "" {
		t.Errorf("got %+v: %v", e, err)
	}
}
