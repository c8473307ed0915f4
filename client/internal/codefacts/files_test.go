package codefacts

import (
	"testing"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/codegraph/lang"
	"github.com/memo/memo/internal/home"
)

// The first rules of redaction mangled code and missed passwords, and stored
// their facts and snapshots under names without a version of the rules.
func TestFactsRedactedByTheFirstRulesAreNotUsed(t *testing.T) {
	language, _ := lang.For("a.ts")
	file := File{gitrepo.Entry{Blob: "abc"}, language}
	if old := language.Name() + "/1/abc"; file.Key() == old {
		t.Errorf("the key is still %s", old)
	}
	if old := home.Name(lang.Versions()); Scope(nil) == old {
		t.Errorf("the scope is still %s", old)
	}
}
