package transfer_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/memo/memo/client/internal/transfer"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

func randomItems(random *rand.Rand, n int) (items []protocol.Archived) {
	words := []string{"total", "<b>&", `"quoted"`, "円", "a\nb", `\n`, "\u2028x", "😀", `{"format":"memo-export"}`}
	for i := range n {
		it := workspace.Item{
			ID: fmt.Sprintf("%032x", i), Type: workspace.Types()[random.IntN(10)], Text: "It", Revision: 1 + random.IntN(9),
			Author: "Ann", Repo: "github.com/acme/shop", Time: time.Unix(random.Int64N(1<<31), random.Int64N(1e9)).UTC(),
		}
		for range random.IntN(6) {
			it.Text += " " + words[random.IntN(len(words))]
		}
		if random.IntN(2) == 0 {
			it.Proof = workspace.Proof{Gate: workspace.GateAccepted, Evidence: []string{"a.ts#f"}, Pins: []workspace.Pin{{Version: 1, Line: 7}}}
		}
		it.Clean()
		items = append(items, protocol.Archived{Item: it, History: []api.Event{{Time: it.Time, Action: "written", Detail: it.Text}}})
	}
	return items
}

func files(t *testing.T, seed uint64, n int) (items []protocol.Archived, export string, b *api.Bundle, bundle string) {
	t.Helper()
	items = randomItems(rand.New(rand.NewPCG(seed, 0)), n)
	b = &api.Bundle{BundleInfo: api.BundleInfo{ID: strings.Repeat("b", 32), Workspace: "w", Count: n}}
	for _, a := range items {
		b.Contents = append(b.Contents, a.Item)
	}
	var exportFile, bundleFile strings.Builder
	if err := transfer.WriteExport(&exportFile, "w", items); err != nil {
		t.Fatal(err)
	}
	if err := transfer.WriteBundle(&bundleFile, b); err != nil {
		t.Fatal(err)
	}
	return items, exportFile.String(), b, bundleFile.String()
}

func TestFilesRoundTripHoweverTheyAreSaved(t *testing.T) {
	for seed := range uint64(20) {
		items, export, b, bundle := files(t, seed, int(seed))
		for name, save := range map[string]func(string) string{
			"as written":    func(s string) string { return s },
			"CRLF":          func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
			"blank lines":   func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "\n\n") },
			"no last break": strings.TrimSpace,
			"BOM":           func(s string) string { return "\ufeff" + s },
			"UTF-16": func(s string) string {
				s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
				return s
			},
		} {
			gotItems, err := transfer.ReadExport(strings.NewReader(save(export)))
			if diff := cmp.Diff(items, gotItems); err != nil || diff != "" {
				t.Errorf("seed %d, export %s: %v\n%s", seed, name, err, diff)
			}
			gotBundle, err := transfer.ReadBundle(strings.NewReader(save(bundle)))
			if diff := cmp.Diff(b, gotBundle); err != nil || diff != "" {
				t.Errorf("seed %d, bundle %s: %v\n%s", seed, name, err, diff)
			}
		}
	}
}

func TestAFileCutAnywhereIsRefused(t *testing.T) {
	_, export, _, bundle := files(t, 1, 3)
	for end := strings.Index(export, "version"); end < len(export)-1; end++ {
		line := fmt.Sprintf("line %d", 1+strings.Count(strings.TrimSpace(export[:end]), "\n"))
		if _, err := transfer.ReadExport(strings.NewReader(export[:end])); err == nil || !strings.Contains(err.Error(), line) {
			t.Fatalf("an export cut at byte %d, in %s: %v", end, line, err)
		}
	}
	for end := strings.Index(bundle, "version"); end < len(bundle)-1; end++ {
		if _, err := transfer.ReadBundle(strings.NewReader(bundle[:end])); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("a bundle cut at byte %d: %v", end, err)
		}
	}
}

func TestNoChangedByteChangesABundle(t *testing.T) {
	_, _, b, bundle := files(t, 2, 2)
	for i := range len(bundle) {
		damaged := []byte(bundle)
		damaged[i] ^= 1 << (i % 8)
		if got, err := transfer.ReadBundle(bytes.NewReader(damaged)); err == nil && !cmp.Equal(b, got) {
			t.Fatalf("damage at byte %d went unseen:\n%s", i, damaged)
		}
	}
	var value any
	if err := json.Unmarshal([]byte(bundle), &value); err != nil {
		t.Fatal(err)
	}
	sorted, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := transfer.ReadBundle(bytes.NewReader(sorted)); err != nil {
		t.Errorf("a formatter's work counts as damage: %v", err)
	}
}

func TestABadExportNamesItsCause(t *testing.T) {
	_, export, _, bundle := files(t, 3, 2)
	_, lines, _ := strings.Cut(export, "\n")
	for want, file := range map[string]string{
		"empty":                            "\n",
		"upgrade memo":                     strings.Replace(export, `"version":1`, `"version":2,"more":true`, 1),
		"memo cro import":                  bundle,
		"line 1 is not the header":         lines,
		"is not a time such as":            strings.Replace(export, `"time":"`, `"time":"on `, 1),
		"line 4 is damaged: it is a secon": export + export,
		"line 2 is damaged: unknown visib": strings.Replace(export, `"visibility":"`, `"visibility":"x`, 1),
		"line 2 is damaged: it is not UTF": strings.Replace(export, `"It`, "\"\xe9", 1),
		`"revision" cannot be a JSON stri`: strings.Replace(export, `"revision":`, `"revision":"1","revision":`, 1),
	} {
		if _, err := transfer.ReadExport(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
