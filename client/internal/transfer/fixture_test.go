package transfer_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/memo/memo/client/internal/transfer"
)

func fixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile("../../../testdata/formats/v1/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAnExportAndABundleOfVersion1Open(t *testing.T) {
	all, err := transfer.ReadExport(bytes.NewReader(fixture(t, "export.jsonl")))
	if err != nil || len(all) != 2 || all[0].Item.Pins[0].Fingerprint == "" || all[0].History[0].Action != "created" {
		t.Errorf("the export has %+v: %v", all, err)
	}
	bundle, err := transfer.ReadBundle(bytes.NewReader(fixture(t, "bundle.json")))
	if err != nil || len(bundle.Contents) != 2 || bundle.Repo != "example.com/acme/shop" {
		t.Errorf("the bundle is %+v: %v", bundle, err)
	}
}

func FuzzReadExport(f *testing.F) {
	f.Add(fixture(f, "export.jsonl"))
	f.Fuzz(func(t *testing.T, data []byte) {
		all, err := transfer.ReadExport(bytes.NewReader(data))
		var written bytes.Buffer
		if err != nil || transfer.WriteExport(&written, "w", all) != nil {
			return
		}
		if again, err := transfer.ReadExport(&written); err != nil || len(again) != len(all) {
			t.Errorf("%d items came back as %d: %v", len(all), len(again), err)
		}
	})
}

func FuzzReadBundle(f *testing.F) {
	f.Add(fixture(f, "bundle.json"))
	f.Fuzz(func(t *testing.T, data []byte) {
		bundle, err := transfer.ReadBundle(bytes.NewReader(data))
		var written bytes.Buffer
		if err != nil || transfer.WriteBundle(&written, bundle) != nil {
			return
		}
		if again, err := transfer.ReadBundle(&written); err != nil || len(again.Contents) != len(bundle.Contents) {
			t.Errorf("%+v came back as %+v: %v", bundle, again, err)
		}
	})
}
