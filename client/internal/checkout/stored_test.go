package checkout_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

const prices = "rate: 20\r\nunit: cents\r\n"

func (m *member) notesOnPrices() []string {
	return []string{m.note("prices.yml"), m.note("prices.yml:1"), m.note(`prices.yml:"rate: 20"`), m.note("prices.yml#rate")}
}

func TestAFileThatGitConvertsHoldsInTheReport(t *testing.T) {
	for attributes, content := range map[string]string{
		"filter=rot":                         prices,
		"ident":                              "rate: 20 # $Id$\n",
		"working-tree-encoding=UTF-16LE-BOM": utf16(prices),
	} {
		t.Run(attributes, func(t *testing.T) {
			ann := newShop(t)
			ann.Git("config", "filter.rot.clean", "tr a-z n-za-m")
			ann.Git("config", "filter.rot.smudge", "tr a-z n-za-m")
			ann.Write(".gitattributes", "prices.yml "+attributes+"\n")
			ann.Write("prices.yml", content)
			ann.push()
			ann.Remove("prices.yml")
			ann.Git("checkout", "prices.yml")
			ids, reader := ann.notesOnPrices(), ann.withoutClone()
			ann.sync()
			reader.seesAll(ids, "verified: holds in")
			ann.join("Bob", "--depth=1").seesAll(ids, "verified")

			if content == utf16(prices) {
				ann.Write("prices.yml", utf16("rate: 21\r\n"))
			} else {
				ann.replace("prices.yml", "rate: 20", "rate: 21")
			}
			ann.seesAll(ids, "stale: *in an uncommitted edit")
			ann.push()
			ann.sync()
			reader.seesAll(ids, "stale")
		})
	}
}

// storeInLFS commits a pointer and keeps the content as git-lfs does, which a test
// cannot count on having.
func (m *member) storeInLFS(content string) {
	oid := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	pointer := filepath.ToSlash(filepath.Join(m.t.TempDir(), "pointer"))
	m.check(os.WriteFile(pointer, fmt.Appendf(nil, "version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n", oid, len(content)), 0o600))
	m.Git("config", "filter.lfs.clean", "cat >/dev/null; cat '"+pointer+"'")
	m.Write(".gitattributes", "prices.yml filter=lfs -text\n")
	m.Write("prices.yml", content)
	m.Write(".git/lfs/objects/"+oid[:2]+"/"+oid[2:4]+"/"+oid, content)
}

func TestAnLFSPointerStandsForItsFile(t *testing.T) {
	ann := newShop(t)
	ann.storeInLFS(prices)
	ids := ann.notesOnPrices() // before any commit has the file
	ann.push()
	ann.sync()
	bob, reader := ann.join("Bob"), ann.withoutClone()
	bob.seesAll(ids, "verified")
	bob.sync()
	reader.seesAll(ids, "verified: holds in")
	bob.rejects(`prices.yml:"rate: 20"`, "prices.yml is only a Git LFS pointer here")
	bobs := bob.note("prices.yml")
	ann.sees(bobs, "verified")

	ann.storeInLFS(prices + "round: up\r\n")
	ann.push()
	bob.pull()
	bob.seesAll([]string{ids[0], bobs}, "stale: prices.yml changed in")
	bob.seesAll(ids[1:], "unchecked: prices.yml cannot be checked: this clone has only its Git LFS pointer")
	ann.sync()
	bob.sync()
	reader.sees(ids[0], "stale")
	reader.seesAll(ids[1:], "verified")
}

func TestAnotherFiltersPlaceholderStandsForItsFile(t *testing.T) {
	ann := newShop(t)
	const clean = `text=$(cat); case "$text" in fat*) echo "$text";; *) echo fat $(echo "$text" | git hash-object --stdin);; esac`
	ann.Git("config", "filter.fat.clean", clean)
	ann.Write(".gitattributes", "prices.yml filter=fat\n")
	ann.Write("prices.yml", prices)
	ann.push()
	ids, bob := ann.notesOnPrices(), ann.join("Bob")
	bob.Git("config", "filter.fat.clean", clean)
	bob.seesAll(ids, "verified")
	ann.replace("prices.yml", "cents", "euros")
	ann.push()
	bob.pull()
	bob.seesAll(ids[1:], "unchecked: *the filter fat has not fetched it")
}
