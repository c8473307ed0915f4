package codegraph_test

import (
	"strings"
	"testing"

	"github.com/memo/memo/codegraph"
)

func TestAnEdgeIsAbsentOnlyInEveryBuild(t *testing.T) {
	const absent, possible, present = codegraph.Absent, codegraph.Possible, codegraph.Present
	const (
		suffixes = `{"compilerOptions": {"moduleSuffixes": ["_kiosk", ""]}}`
		aliases  = `{"compilerOptions": {"paths": {"feel": ["./lib/impl.ts"]}}}`
	)
	// A file is "path content", or a path alone for one that exports buzz.
	for name, tc := range map[string]struct {
		specifier, to string
		files         []string
		want          codegraph.Presence
	}{
		"a platform alone":         {"./haptics", "haptics.ios.ts", nil, possible},
		"beside the plain file":    {"./haptics", "haptics.android.tsx", []string{"haptics.ts"}, possible},
		"with an extension":        {"./haptics.js", "haptics.web.ts", []string{"haptics.ts"}, possible},
		"a folder's index":         {"./haptics", "haptics/index.native.js", []string{"haptics/index.js"}, possible},
		"through an alias":         {"feel", "lib/impl.ios.ts", []string{"lib/impl.ts", "tsconfig.json " + aliases}, possible},
		"an unknown platform":      {"./haptics", "haptics.tizen.ts", nil, possible},
		"moduleSuffixes":           {"./haptics", "haptics_kiosk.ts", []string{"haptics.ts", "tsconfig.json " + suffixes}, possible},
		"in another config":        {"./haptics", "haptics_kiosk.ts", []string{"haptics.ts", "tsconfig.json {}", "tsconfig.kiosk.json " + suffixes}, possible},
		"in an unread base":        {"./haptics", "haptics_kiosk.ts", []string{"haptics.ts", `tsconfig.json {"extends": "./odd"}`, "odd.json " + suffixes}, possible},
		"base.json":                {"feel", "lib/impl.ts", []string{`tsconfig.json {"extends": "./base.json"}`, "base.json " + aliases}, present},
		"a base of any name":       {"feel", "lib/impl.ts", []string{`tsconfig.json {"extends": ["@tsconfig/node20", "./odd.json"]}`, "odd.json " + aliases}, possible},
		"a broken config":          {"feel", "lib/impl.ts", []string{"tsconfig.json " + aliases + "}"}, possible},
		"another config's alias":   {"feel", "lib/impl.ts", []string{"tsconfig.json {}", "tsconfig.build.json " + aliases}, possible},
		"a twin":                   {"./haptics", "haptics.js", []string{"haptics.ts"}, possible},
		"a condition":              {"#feel", "web.ts", []string{"node.ts", `package.json {"imports": {"#feel": {"node": "./node.ts", "default": "./web.ts"}}}`}, possible},
		"a platform's entry":       {"ui", "ui/phone.ts", []string{"ui/main.ts", `ui/package.json {"name": "ui", "main": "main.ts", "react-native": "phone.ts"}`}, possible},
		"the browser field":        {"./node", "shim.js", []string{"node.js", `package.json {"browser": {"./node.js": "./shim.js"}}`}, possible},
		"a replaced dependency":    {"feel", "shim.js", []string{`package.json {"browser": {"feel": "./shim.js"}}`}, possible},
		"a suffix of no platform":  {"./haptics", "haptics.server.ts", []string{"haptics.ts"}, absent},
		"another module's":         {"./haptics", "sound.ios.ts", []string{"haptics.ts", "haptics.ios.ts"}, absent},
		"another folder's":         {"./haptics", "lib/haptics.ios.ts", []string{"haptics.ios.ts"}, absent},
		"one platform by its name": {"./haptics.android", "haptics.ios.ts", []string{"haptics.android.ts"}, absent},
		"a dependency's base":      {"./haptics", "haptics_kiosk.ts", []string{"haptics.ts", `tsconfig.json {"extends": "expo/tsconfig.base"}`}, absent},
		"unrelated, unread base":   {"./haptics", "lib/impl.ts", []string{"haptics.ts", `tsconfig.json {"extends": "./odd.json"}`}, absent},
	} {
		archive := "-- tap.ts --\nimport { buzz } from '" + tc.specifier + "'\nfunction tap() { buzz() }\n"
		for _, file := range append(tc.files, tc.to) {
			path, content, ok := strings.Cut(file, " ")
			if !ok {
				content = "export function buzz() {}"
			}
			archive += "-- " + path + " --\n" + content + "\n"
		}
		g := repoOf(t, archive).graph()
		if got := g.ImportEdge("tap.ts", tc.to); got != tc.want {
			t.Errorf("%s: the import is %v, want %v", name, got, tc.want)
		}
		// A call that did not resolve could be any function of its name.
		unresolved := len(g.Imports("tap.ts")) == 0
		if got := g.CallEdge(ref("tap.ts#tap"), ref(tc.to+"#buzz")); got != tc.want && (!unresolved || got != possible) {
			t.Errorf("%s: the call is %v, want %v", name, got, tc.want)
		}
	}
}

func TestACallCouldBeRenamedBehindAnUnreadAlias(t *testing.T) {
	g := repoOf(t, `
-- tsconfig.json --
{ "extends": "./odd.json" }
-- tap.ts --
import { shake } from "@lib"
function tap() { shake() }
-- lib/index.ts --
export { buzz as shake } from "./haptics"
-- lib/haptics.ts --
export function buzz() {}
`).graph()
	if got := g.CallEdge(ref("tap.ts#tap"), ref("lib/haptics.ts#buzz")); got != codegraph.Possible {
		t.Errorf("got %v", got)
	}
}

func TestACallThroughABarrelCouldReachAnyPlatform(t *testing.T) {
	g := repoOf(t, `
-- tap.ts --
import { shake } from "./lib"
function tap() { shake() }
-- lib/index.ts --
export {}
-- lib/index.native.ts --
export { buzz as shake } from "./haptics"
-- lib/haptics.ts --
export function buzz() {}
-- lib/haptics.ios.ts --
export function buzz() {}
export function stop() {}
`).graph()
	for to, want := range map[string]codegraph.Presence{"buzz": codegraph.Possible, "stop": codegraph.Absent} {
		if got := g.CallEdge(ref("tap.ts#tap"), ref("lib/haptics.ios.ts#"+to)); got != want {
			t.Errorf("%s is %v, want %v", to, got, want)
		}
	}
}
