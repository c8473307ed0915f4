package checkout_test

import (
	"strings"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

func newVault(t *testing.T) *member {
	ann := newShop(t)
	ann.Write("conf.py", "PASSWORD = \"hunter2\"\n\ndef dial():\n    return connect(PASSWORD, 5)\n")
	ann.Write("db.py", "from conf import PASSWORD, dial\n\ndef login():\n    return check(PASSWORD)\n\ndef start():\n    return dial() or 1\n")
	ann.Write("keys.json", `{"password": {"prod": "hunter2"}}`)
	ann.Write("db.ts", "import keys from './keys.json';\nexport function login() { return check(keys.password); }\n")
	ann.Write("prod.env", "DB_PASSWORD=hunter2\n")
	ann.push()
	return ann
}

func TestAFootprintIsTheSameWhateverItsSecret(t *testing.T) {
	ann := newVault(t)
	footprints := func(text string) (ids []string, all []workspace.Footprint) {
		for _, evidence := range []string{"db.py#login", `prod.env:"DB_PASSWORD"`, "db.py#start", "db.ts#login"} {
			id := ann.says(text+strings.Repeat(" again", len(ids)), evidence)
			ids, all = append(ids, id), append(all, ann.finds(id, "verified").Pins[0].Footprint)
		}
		return ids, all
	}
	ids, before := footprints("It signs in")
	bob := ann.join("Bob")
	ann.replace("conf.py", "PASSWORD =", "# Rotated yearly.\nPASSWORD =")
	ann.finds(ids[0], "verified")
	ann.replace("conf.py", "hunter2", "hunter3")
	ann.replace("prod.env", "hunter2", "hunter3")
	ann.replace("keys.json", "hunter2", "hunter3")
	ann.finds(ids[3], "stale: keys.json#password")
	ann.finds(ids[0], "stale: conf.py#PASSWORD, which db.py#login reads, changed in "+ann.push()[:7])
	ann.finds(ids[1], "caveat: the line of * changed")
	_, after := footprints("The store needs credentials")
	for i := range before {
		after[i].Own = before[i].Own // the cited file is hashed whatever it holds
		if before[i].Uses != after[i].Uses || before[i].Lines != after[i].Lines || i != 2 && before[i] != after[i] {
			t.Errorf("the secret shows:\n%+v\n%+v", before[i], after[i])
		}
	}
	ann.join("Sam", "--depth=1").finds(ids[0], "unchecked: conf.py#PASSWORD*which this clone lacks")

	ann.update(ids[0], client.Change{Repin: true})
	ann.finds(ids[0], "verified")
	bob.finds(ids[0], "verified")
}

func TestAnUncommittedSecretIsWatchedFromItsCommit(t *testing.T) {
	ann := newVault(t)
	ann.replace("conf.py", "hunter2", "hunter3")
	id := ann.says("It signs in", "db.py#login")
	ann.push()
	ann.finds(id, "verified")
	ann.replace("conf.py", "hunter3", "hunter4")
	ann.finds(id, "stale: conf.py#PASSWORD")
}
