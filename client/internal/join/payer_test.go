package join

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPaymentOfANewerMemoIsNotTakenForNone(t *testing.T) {
	p := &payer{path: filepath.Join(t.TempDir(), "payment.json")}
	if err := os.WriteFile(p.path, []byte(`{"version": 99, "payment": "in another shape"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := p.unfinished(); err == nil || !strings.Contains(err.Error(), "upgrade memo") {
		t.Errorf("got %v", err)
	}
}

func TestAPaymentOfVersion1Opens(t *testing.T) {
	payment, err := (&payer{path: "../../../testdata/formats/v1/payment.json"}).unfinished()
	if err != nil || payment == nil || payment.Payload.Authorization.Value != 10000 {
		t.Errorf("got %+v and %v", payment, err)
	}
}
