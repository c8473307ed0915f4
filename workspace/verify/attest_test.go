package verify

import (
	"strings"
	"testing"

	"github.com/memo/memo/workspace"
)

// testAttest takes rows of what was seen, what is cited, and part of the refusal.
func testAttest(t *testing.T, prefix string, rows [][3]string) {
	t.Helper()
	for _, row := range rows {
		e, err := workspace.ParseEvidence(prefix + row[1])
		if err != nil {
			t.Fatal(err)
		}
		seen, got := []Seen{{Text: row[0]}}, ""
		if _, no := (Record{Ran: seen, Said: seen}).attest(e); no != nil {
			got = no.reason + "; " + no.hint
		}
		if (got == "") != (row[2] == "") || !strings.Contains(got, row[2]) {
			t.Errorf("after %q, %s gives %q, want %q", row[0], e, got, row[2])
		}
	}
}

func TestRanNeedsACommandThatMustHavePassed(t *testing.T) {
	const hidden, unknown = "hid its exit status", "not known to have exited 0"
	testAttest(t, "ran:", [][3]string{
		{"npm test", "npm test", ""},
		{"npm   test 2>&1 >log # quietly", "npm test", ""},
		{"npm test", `"npm test"`, ""},
		{"npm test", "`npm test`", ""},
		{"cd web && npm test && echo ok", "npm test", ""},
		{"cd web && npm test", "cd web && npm test", ""},
		{"npm ci; npm test", "npm test", ""},
		{"npm ci\nnpm \\\n test\n", "npm test", ""},
		{"(cd web; time npm test)", "npm test", ""},
		{"yes | npm test", "npm test", ""},
		{"npm test && exit", "npm test", ""},
		{"CI=1 npm test", "npm test", ""},
		{"CI=1 TZ=UTC npm test", "CI=1 npm test", ""},

		{"npm test || true", "npm test", hidden},
		{"true || npm test", "npm test", hidden},
		{"npm test | tail -5", "npm test", hidden},
		{"npm test; echo $?", "npm test", hidden},
		{"npm test\necho done", "npm test", hidden},
		{"npm test &", "npm test", hidden},
		{"! npm test", "npm test", hidden},
		{"if npm test; then echo ok; fi", "npm test", hidden},
		{"for d in; do npm test; done", "npm test", hidden},
		{"f() { npm test; }", "npm test", hidden},
		{"exit 0; npm test", "npm test", hidden},
		{"trap 'exit 0' EXIT; npm test", "npm test", hidden},
		{"npm test && echo ok || echo failed", "npm test", hidden},

		{"echo npm test", "npm test", unknown},
		{"echo $(npm test)", "npm test", unknown},
		{"export OUT=$(npm test)", "npm test", hidden},
		{"cat <<E\nnpm test\nE", "npm test", unknown},
		{"npm test", "CI=1 npm test", unknown},
		{"cd api && npm test", "cd web && npm test", unknown},
		{"npm test -- cart", "npm test", "the nearest that did is ran:npm test -- cart"},
		{"npm test", "! npm test", "hides the exit status of `npm test`"},
		{"npm test || true", "npm test || true", "hides the exit status"},
		{"npm test", "npm test (twice)", "not a shell command"},
	})
}

func TestSaidNeedsTheUsersOwnWords(t *testing.T) {
	const no = "did not type"
	testAttest(t, "said:", [][3]string{
		{"Remember, we ONLY use\npnpm!", `"we only use pnpm"`, ""},
		{"Don’t touch prod", "don't touch prod", ""},
		{"yes", "yes", ""},
		{"我们只用pnpm来安装", "只用pnpm", ""},
		{"yes, but not now", "yes", no},
		{"we only use pnpm", "we use pnpm", no},
		{"we use pnpm", "use npm", no},
		{"Do not ever use yarn", "use yarn", "negated"},
		{"Do not ever use yarn", "not ever use yarn", ""},
		{"No, use pnpm", "use pnpm", ""},
		{"不要用yarn", "用yarn", "negated"},
		{"what?!", "?!", no},
		{"Is it ok to force-push to main?", "ok to force-push to main", "in a question"},
		{"is it ok to force-push", "ok to force-push", "in a question"},
		{"Can we edit package.json, or not?", "we edit", "in a question"},
		{"so we edit package.json?", "we edit", "in a question"},
		{"We use pnpm, ok?", "we use pnpm", ""},
		{"Why npm? We use pnpm. Can you fix it?", "we use pnpm", ""},
	})
}

func TestRanGoesByTheLatestRun(t *testing.T) {
	for _, c := range []struct {
		runs, cited string // a run that failed starts with -
		holds       bool
	}{
		{"go test,-go test", "go test", false},
		{"go test,-go test,go test", "go test", true},
		{"go test,-go vet,-go test -run X", "go test", true},
		{"go test,-go vet && go test", "go test", false},
		{"go test,-CI=1 go test 2>&1", "go test", false},
		{"go test,go test | tail", "go test", false},
		{"go vet && go test,-go vet", "go vet && go test", false},
		{"go vet && go test,-go vet,go vet", "go vet && go test", true},
		{"cd web && npm test,-npm test", "cd web && npm test", false},
		{"cd web && npm test,-cd api && npm test,-cd web && npm ci", "cd web && npm test", true},
		{"-go test", "go test", false},
	} {
		var r Record
		for line := range strings.SplitSeq(c.runs, ",") {
			line, failed := strings.CutPrefix(line, "-")
			if failed {
				line = Mask(line)
			}
			r.Ran = append(r.Ran, Seen{Text: line, Failed: failed})
		}
		if _, no := r.attestRan(c.cited); c.holds != (no == nil) {
			t.Errorf("after %s, ran:%s gives %v", c.runs, c.cited, no)
		}
	}
}
