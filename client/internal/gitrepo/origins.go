package gitrepo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Origin is the commit that gave a file its content, with who wrote that and when.
type Origin struct {
	Commit, Author string
	Time           time.Time
}

// CutOff lists the commits at which a shallow clone's history ends. A complete clone has none.
func (r *Repo) CutOff() string {
	list, _ := os.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	return string(list)
}

// Origins returns, by blob, the latest commit after since ("" for all) that brought it into
// a folder. A rename brings nothing. The Origin is zero where a shallow clone ends, since
// that commit only seems to add its files.
func (r *Repo) Origins(ctx context.Context, commit, since, folder string) (map[string]Origin, error) {
	ids, err := r.commitIDs(ctx, slices.DeleteFunc([]string{commit, since}, func(rev string) bool { return rev == "" })...)
	if err != nil {
		return nil, err
	}
	if since != "" {
		ids[1] = "^" + ids[1]
	}
	out, err := r.git(ctx, slices.Concat([]string{
		"log", "--no-follow", "--date-order", "--root", "-c", "--raw", "--no-abbrev", "--no-renames", "--no-color",
		"--no-show-signature", "--encoding=UTF-8", "--format=%x00%H %at %an",
	}, ids, []string{"--", literal(folder)})...)
	origins, cutOff := map[string]Origin{}, r.CutOff()
	for entry := range strings.SplitSeq(out, "\x00") {
		header, changes, _ := strings.Cut(entry, "\n")
		var origin Origin
		if fields := strings.SplitN(header, " ", 3); len(fields) == 3 && !strings.Contains(cutOff, fields[0]) {
			origin = Origin{fields[0], fields[2], unixTime(fields[1]).UTC()}
		}
		for _, blob := range broughtIn(changes) {
			if _, later := origins[blob]; !later {
				origins[blob] = origin
			}
		}
	}
	return origins, err
}

// broughtIn returns the blobs that a commit's raw changes have after it and not before.
func broughtIn(changes string) (blobs []string) {
	before := map[string]bool{}
	for line := range strings.Lines(changes) {
		// a colon for each parent, and "MODE... BLOB... STATUS PATH"
		fields, parents := strings.Fields(line), len(line)-len(strings.TrimLeft(line, ":"))
		if parents == 0 || len(fields) < 2*parents+2 {
			continue
		}
		for _, blob := range fields[parents+1 : 2*parents+1] {
			before[blob] = true
		}
		blobs = append(blobs, fields[2*parents+1])
	}
	return slices.DeleteFunc(blobs, func(blob string) bool { return before[blob] })
}
