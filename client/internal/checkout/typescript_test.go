package checkout_test

import (
	"testing"

	"github.com/memo/memo/client"
)

func TestANoteRestsOnEveryKindOfTypeScriptConstant(t *testing.T) {
	const limits = `export const ALLOWED = ["a"]
export const { port } = { port: 80 }
export class Box { static MAX = 5; open() { return 1 } }
export namespace Tax { export const RATE = 7 }
export default { wait: 9 }
`
	ann := newShop(t)
	ann.Write("lib/limits.ts", limits)
	ann.Write("lib/index.ts", `export * from "./limits"; export { default as config } from "./limits"`)
	ann.Write("lib/old.js", "const OLD = { tries: 2 }\nmodule.exports = OLD\n")
	ann.Write("lib/buzz.ios.ts", "export const MS = 4\n")
	ann.Write("lib/run.ts", `import * as lib from "."
import { tries } from "./old"
import { MS } from "./buzz"
export function run() { return [lib.ALLOWED, lib.port, lib.Box.MAX, lib.Tax.RATE, lib.config.wait, tries, MS] }
`)
	ann.Commit("Add limits")
	id := ann.note("lib/run.ts#run")
	ann.replace("lib/limits.ts", "return 1", "return 2")
	ann.sees(id, "verified")
	for _, edit := range [][3]string{
		{"lib/limits.ts", "export default", "ALLOWED.push('*')\nexport default"},
		{"lib/limits.ts", "80", "81"},
		{"lib/limits.ts", "MAX = 5", "MAX = 6"},
		{"lib/limits.ts", "RATE = 7", "RATE = 8"},
		{"lib/limits.ts", "wait: 9", "wait: 1"},
		{"lib/old.js", "tries: 2", "tries: 3"},
		{"lib/buzz.ios.ts", "4", "5"},
	} {
		ann.Git("checkout", "-q", ".")
		ann.sees(id, "verified")
		ann.replace(edit[0], edit[1], edit[2])
		ann.sees(id, "stale: *")
	}
}

func TestAnEdgeThatAPlatformHasIsNotAbsent(t *testing.T) {
	ann := newShop(t)
	ann.Write("tap.ts", "import { buzz } from './haptics'\nexport function tap() { buzz() }\n")
	ann.Write("haptics.ts", "export function buzz() {}\n")
	ann.Write("haptics.ios.ts", "export function buzz() {}\n")
	for _, evidence := range []string{"!imports:tap.ts->haptics.ios.ts", "!calls:tap.ts#tap->haptics.ios.ts#buzz"} {
		written := ann.write(client.Note{Text: "It holds that " + evidence, Evidence: []string{evidence}})
		ann.match(string(written.State)+": "+written.Reason, "rejected: *could be")
	}
}
