package wallet

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPaymentOfANewerMemoIsNotTakenForNone(t *testing.T) {
	p := &Payer{path: filepath.Join(t.TempDir(), "payment.json")}
	if err := os.WriteFile(p.path, []byte(`{"version": 99, "payment": "in another shape"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := p.Unfinished(); err == nil || !strings.Contains(err.Error(), "upgrade memo") {
		t.Errorf("got %v", err)
	}
}
