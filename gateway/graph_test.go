package gateway_test

import (
	"crypto/sha256"
	"fmt"
	"testing"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/protocol"
)

const day = 24 * time.Hour

func (u user) latest() protocol.Snapshot {
	return call[protocol.Snapshot](u, "GET W/snapshots/latest", nil)
}

func TestFactsAreStoredOnceInEachWorkspace(t *testing.T) {
	ann, bob := team(t)
	fact := protocol.Fact{Key: "ts/1/a", Data: []byte{0, 255, 1}, Symbols: 3, Damaged: true}
	ann.do("POST W/facts", protocol.FactBatch{Facts: []protocol.Fact{fact, {Key: fact.Key}}})
	bob.upload(fact.Key)
	equal(t, "facts", call[protocol.FactBatch](bob, "POST W/facts/fetch", protocol.FactKeys{Keys: []string{"ts/1/b", fact.Key}}).Facts, []protocol.Fact{fact})
	equal(t, "missing", bob.missing("ts/1/b", fact.Key, "ts/1/b"), []string{"ts/1/b"})
	equal(t, "in another workspace", ann.in(dev).missing(fact.Key), []string{fact.Key})
}

func TestASnapshotCountsItsFiles(t *testing.T) {
	ann, _ := team(t)
	files := map[string]string{"src/a.ts": "a", "src/a copy.ts": "a", "src/é.ts": "b", "src/è.ts": "huge", "package.json": protocol.ManifestPrefix + "p"}
	mentions(t, ann.refused(api.Invalid, "POST W/snapshots", snapshot("c1", files)), "not been uploaded")
	ann.refused(api.NotFound, "GET W/snapshots/latest", nil)
	ann.do("POST W/facts", protocol.FactBatch{Facts: []protocol.Fact{{Key: "b", Symbols: 5, Damaged: true}, {Key: "huge", Skipped: "too large"}}})

	want := api.SnapshotInfo{SnapshotID: api.SnapshotID{Commit: "c1", Scope: "all"},
		Symbols: 9, Files: 3, Damaged: 1, Skipped: 1, Named: []api.SkippedFile{{Path: "src/è.ts", Reason: "too large"}}}
	equal(t, "info", ann.sync("c1", files), want)
	equal(t, "stored info", call[api.SnapshotInfo](ann, "GET W/snapshots/c1?scope=all", nil), want)
	equal(t, "files", ann.latest(), snapshot("c1", files))
	ann.refused(api.NotFound, "GET W/snapshots/c1?scope=other", nil)
}

func TestTheLatestSnapshotIsTheReposReportedOne(t *testing.T) {
	ann, _ := team(t)
	ann.pipeline("product", dev, prod)
	inDev, inProd := ann.in(dev), ann.in(prod)
	inDev.sync("main", map[string]string{"a.ts": "main"})
	inDev.sync("branch", map[string]string{"a.ts": "branch"})
	inProd.sync("main", map[string]string{"a.ts": "prod"})
	equal(t, "before a report", inDev.latest().Commit, "branch")
	inDev.report("main", 1, "")
	for i := range 40 {
		ann.wait(day)
		inDev.sync(fmt.Sprint("branch", i), nil)
	}
	equal(t, "dev", inDev.latest(), snapshot("main", map[string]string{"a.ts": "main"}))
	equal(t, "prod", inProd.latest(), snapshot("main", map[string]string{"a.ts": "prod"}))
	equal(t, "collected", inDev.missing("main", "branch", "prod"), []string{"branch"})
}

func TestCollectionSparesAnUploadInProgress(t *testing.T) {
	ann, bob := team(t)
	for age := range 10 {
		key := fmt.Sprint("ts/1/", age)
		ann.upload(key)
		for range age {
			bob.sync("other", nil)
			ann.wait(day)
		}
		ann.upload(ann.missing(key)...)
		ann.wait(day - time.Hour)
		bob.sync("other", nil)
		ann.do("POST W/snapshots", snapshot(key, map[string]string{"a.ts": key}))
	}
}

func factKey(seed ...any) string {
	return fmt.Sprintf("typescript/1/%.20x", sha256.Sum256(fmt.Append(nil, seed...)))
}

func repoOf(size int) map[string]string {
	files := map[string]string{}
	for i := range size {
		files[filePath(i)] = factKey(i)
	}
	return files
}

func filePath(i int) string {
	return fmt.Sprintf("packages/p%d/src/%.6s/file%d.ts", i/300, factKey(i / 20)[13:], i)
}

func TestAYearOfDailySyncsStaysBounded(t *testing.T) {
	ann := openWorld(t, dbtest.SQLite(t)).member("acme", "ann").in(shop)
	files, pages := repoOf(50), map[int]int{}
	for today := 1; today <= 365; today++ {
		for i := range 10 {
			files[filePath((today*10+i)%len(files))] = factKey(today, i)
		}
		ann.sync(fmt.Sprint(today), files)
		ann.report(fmt.Sprint(today), int64(today), "")
		ann.wait(day)
		if today == 60 || today == 365 {
			var count int
			if err := ann.sql().QueryRow("PRAGMA page_count").Scan(&count); err != nil {
				t.Fatal(err)
			}
			pages[today] = count
		}
	}
	if pages[365] > pages[60]*11/10 {
		t.Errorf("pages by day: %v", pages)
	}
	equal(t, "latest", ann.latest(), snapshot("365", files))
}

func TestTheLatestSnapshotIsNotSentToOneWhoHasIt(t *testing.T) {
	ann, _ := team(t)
	ann.do("POST W/facts", protocol.FactBatch{Facts: []protocol.Fact{{Key: "a"}}})
	ann.do("POST W/snapshots", snapshot("c1", map[string]string{"a.ts": "a"}))
	equal(t, "known", len(call[protocol.Snapshot](ann, "GET W/snapshots/latest?commit=c1&scope=all", nil).Files), 0)
	equal(t, "another scope", len(call[protocol.Snapshot](ann, "GET W/snapshots/latest?commit=c1&scope=some", nil).Files), 1)
}

func TestTheLatestSnapshotIsNoNarrowerThanAnother(t *testing.T) {
	ann, _ := team(t)
	ann.upload("k")
	sync := func(commit, scope string, include []string, paths ...string) protocol.Snapshot {
		s := protocol.Snapshot{SnapshotID: api.SnapshotID{Commit: commit, Scope: scope}, Include: include}
		s.Files = each(paths, func(path string) protocol.SnapshotFile { return protocol.SnapshotFile{Path: path, Key: "k"} })
		ann.do("POST W/snapshots", s)
		return s
	}
	apps := sync("c1", "apps", []string{"apps/"}, "apps/api/a.ts", "apps/web/a.ts")
	sync("c2", "web", []string{"apps/web"}, "apps/web/a.ts")
	ann.report("c2", 2, "")
	equal(t, "a wider one before the report", ann.latest(), apps)
	whole := sync("c2", "all", nil, "apps/web/a.ts", "lib/a.ts")
	sync("c2", "all, from a partial clone", nil, "lib/a.ts")
	equal(t, "the whole repo", ann.latest(), whole)
	smaller := sync("c3", "all", nil, "lib/a.ts")
	ann.report("c3", 3, "")
	equal(t, "a repo that shrank", ann.latest(), smaller)
}
