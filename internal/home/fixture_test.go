package home_test

import (
	"testing"

	"github.com/memo/memo/internal/home"
)

func TestAConfigOfVersion1Opens(t *testing.T) {
	config, err := home.Load("../../testdata/formats/v1")
	if err != nil {
		t.Fatal(err)
	}
	clone := config.Clones["/tmp/memo-fixture/shop/.git"]
	if clone.Repo != "example.com/acme/shop" || clone.Workspace == "" || config.Gateways[clone.Gateway].Keys[clone.Member] != "memo_key_FIXTURE" {
		t.Errorf("got %+v", config)
	}
}
