package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTheManualsCommandsPrintWhatItShows(t *testing.T) {
	t.Parallel()
	for _, p := range manualPages(t) {
		if !slices.ContainsFunc(p.blocks, block.runs) {
			continue
		}
		t.Run(filepath.Base(p.name), func(t *testing.T) {
			t.Parallel()
			if err := perform(t, p); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestTheManualNamesAndLinksToWhatExists(t *testing.T) {
	manual := manualPages(t)
	for _, p := range manual {
		for _, fault := range append(unknownNames(p), brokenLinks(p, manual)...) {
			t.Errorf("%s: %s", p.name, fault)
		}
		if p.name != "README.md" && !strings.Contains(manual[0].prose, "]("+p.name+")") {
			t.Errorf("the README does not list %s", p.name)
		}
	}
}

func TestAnUntruePageFails(t *testing.T) {
	t.Parallel()
	const note = "$ memo note 'In cents' --confirm\n3f9a1c2b verified: confirmed by Ann\n"
	for name, tt := range map[string]struct{ text, want string }{
		"other output":     {"```console\n$ memo note 'In cents' --confirm\n3f9a1c2b pending\n```", "but the page shows"},
		"unshown output":   {"```console\n$ memo status\n```", "but the page shows"},
		"another id":       {"```console\n" + note + strings.Replace(note, "cents", "euros", 1) + "```", "In euros"},
		"failure":          {"```sh\nmemo get 00000000\n```", "exited 1"},
		"no failure":       {"```sh\nmemo check # exits 1\n```", "exited 0"},
		"unplayed host":    {"```sh\necho https://other.example.com\n```", "nothing here plays"},
		"unknown language": {"```bash\nmemo status\n```", "language"},
		"indented block":   {"Run:\n\n    memo status", "fenced"},
		"stray directive":  {"<!-- not run: slow -->\n\n```sh\nmemo status\n```", "fenced"},
		"unrun command":    {"<!-- not run: slow -->\n```sh\nA=1 memo gateway start\n```", "no start"},
		"inline flag":      {"Run `memo -C shop check --bass main`.", "no --bass"},
		"bare flag":        {"Pass `--bass`.", "no command takes"},
		"source path":      {"See `client/nothing.go`.", "no client/nothing.go"},
		"declaration":      {"See `Client.Nothing`, in `client/note.go`.", "does not declare Nothing"},
		"link":             {"See [it](nothing.md).", "broken link"},
		"anchor":           {"# Notes\nSee [it](#note).", "broken link"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, err := parsePage("README.md", tt.text)
			faults := append(unknownNames(p), brokenLinks(p, []page{p})...)
			if err == nil && len(faults) == 0 {
				err = perform(t, p)
			}
			if err != nil {
				faults = append(faults, err.Error())
			}
			if got := strings.Join(faults, "\n"); !strings.Contains(got, tt.want) {
				t.Errorf("the faults are %q, and lack %q", got, tt.want)
			}
		})
	}
}

func TestTheDemoShowsANoteGoingStaleInAnotherClone(t *testing.T) {
	t.Parallel()
	demo := exec.Command("sh", filepath.Join(projectRoot, "docs", "demo.sh"))
	demo.Env = []string{"MEMO=" + binary, "PATH=" + os.Getenv("PATH"), "TMPDIR=" + t.TempDir()}
	out, err := demo.CombinedOutput()
	want := []string{
		"...", "2de003e6 verified: evidence holds",
		"...", `2de003e6 fact "Uploads are retried…(evidence holds, today)`,
		"...", `2de003e6 fact "Uploads are retried…(stale, unconfirmed: upload.ts#upload changed…`,
		"...", "  +export function upload(file: File) {", "...",
	}
	if err != nil || !(aliases{}).match(want, string(out)) {
		t.Errorf("%v\n%s", err, out)
	}
}
