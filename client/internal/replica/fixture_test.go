package replica

import "testing"

func TestAnIdentityOfVersion1Opens(t *testing.T) {
	got := loadIdentity("../../../testdata/formats/v1/reader.json")
	if got.Member.Name != "Ann" || got.Account != "acme" || got.Binding.Repo != "example.com/acme/shop" {
		t.Errorf("got %+v", got)
	}
}
