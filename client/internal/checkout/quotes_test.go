package checkout_test

import (
	"crypto/sha256"
	"encoding/hex"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/memo/memo/workspace"
)

// storeAs sends the gateway an accepted note with this pin, as another client might.
func (m *member) storeAs(evidence string, pin workspace.Pin) (id string) {
	id, pin.Version = workspace.NewID(), 1
	proof := workspace.Proof{Gate: workspace.GateAccepted, Evidence: []string{evidence}, Pins: []workspace.Pin{pin}}
	m.post("/items", map[string]any{"items": []workspace.Item{{ID: id, Text: "Note " + id, Proof: proof}}})
	return id
}

func firstReleaseHash(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:16])
}

func utf16(text string) string {
	return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
}

func TestAQuoteIsNotPartOfALongerWord(t *testing.T) {
	ann := newShop(t)
	id := ann.note(`deploy.yml:"replicas: 3"`)
	ann.rejects(`deploy.yml:"plicas: 3"`, `*only as part of a longer word*deploy.yml:"replicas: 3"`)
	for _, line := range []string{"replicas: 30", "replicas: 3.5", "max_replicas: 3"} {
		ann.Write("deploy.yml", line+"\n")
		ann.sees(id, "stale: deploy.yml lost the text")
	}
}

func TestAnOldQuoteInsideAWordStandsForThatWord(t *testing.T) {
	ann := newShop(t)
	const content = "replicas: 3\ntimeout: 30s\n"
	ann.Write("app.yml", content)
	pin := workspace.Pin{Commit: ann.push(), FileHash: firstReleaseHash(content)}
	whole, inside := ann.storeAs(`app.yml:"replicas: 3"`, pin), ann.storeAs(`app.yml:"timeout: 30"`, pin)
	ann.sees(inside, "verified")
	ann.replace("app.yml", "replicas: 3", "replicas: 30")
	ann.push()
	ann.sees(whole, "stale")
	ann.sees(inside, "verified")
	ann.join("Bob", "--depth=1").sees(whole, "unchecked")
	ann.replace("app.yml", "30s", "300s")
	ann.sees(inside, "stale")
}

func TestAUTF16FileReadsLikeAnyOther(t *testing.T) {
	ann := newShop(t)
	content := utf16("name: café\r\nreplicas: 3\r\n")
	ann.Write("win.yml", content)
	firstLine := firstReleaseHash(content[:len(utf16("name: café\r"))])
	old := ann.storeAs("win.yml:1", workspace.Pin{Commit: ann.push(), FileHash: firstReleaseHash(content), FirstLineHash: firstLine, LinesHash: firstLine})
	ids := []string{old, ann.note(`win.yml:"name: café"`), ann.note("win.yml:1"), ann.note("win.yml#name")}
	ann.Write("win.yml", utf16("name: café\r\nreplicas: 4\r\n"))
	for _, id := range ids {
		ann.sees(id, "verified")
	}
	ann.Write("win.yml", utf16("name: bar\r\nreplicas: 4\r\n"))
	for _, id := range ids {
		ann.sees(id, "stale")
	}
}

func TestAFileMayHaveAHashInItsName(t *testing.T) {
	ann := newShop(t)
	for file, suffixes := range map[string][]string{
		"docs/C#.md": {"", ":1", `:"function round"`}, "#todo#": {""}, "v1.2#notes": {""}, "draft.md#2": {"", ":1"}, "a.json#old.txt": {""},
		"src/bug#12.ts": {"", "#round"},
	} {
		for _, suffix := range suffixes {
			ann.Write(file, roundCode)
			id := ann.note(file + suffix)
			if paths := ann.sees(id, "verified").Paths(); len(paths) != 1 || paths[0] != file {
				t.Errorf("%s names %q", file+suffix, paths)
			}
			ann.Write(file, "\n")
			ann.sees(id, "stale")
		}
	}
}
