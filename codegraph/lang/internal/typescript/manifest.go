package typescript

import (
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/internal/jsonedit"
)

// extractConfig reads the settings of a tsconfig.json that bear on imports.
func extractConfig(text string) (*facts.File, error) {
	root, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	m := manifest{facts.NewBuilder(facts.TypeScript).File}
	m.set("extends", "", root.get("extends"))
	for _, reference := range root.get("references").items {
		m.set("references", "", reference.get("path"))
	}
	options := root.get("compilerOptions")
	for _, key := range [...]string{"baseUrl", "rootDir", "rootDirs", "outDir", "declarationDir", "moduleSuffixes"} {
		m.set(key, "", options.get(key))
	}
	if paths := options.get("paths"); paths.key != "" {
		m.Settings = append(m.Settings, facts.Setting{Key: "paths"}) // even empty, it overrides
		m.setTable("paths", paths)
	}
	return m.File, nil
}

// extractPackage reads the name and entry points of a package.json.
func extractPackage(text string) (*facts.File, error) {
	root, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	m := manifest{facts.NewBuilder(facts.TypeScript).File}
	m.set("name", "", root.get("name"))
	for _, key := range [...]string{"source", "types", "typings", "module", "main"} {
		m.set("entry", "", root.get(key))
	}
	if exports := root.get("exports"); len(exports.items) > 0 && strings.HasPrefix(exports.items[0].key, ".") {
		m.setTable("exports", exports)
	} else {
		m.set("exports", ".", exports)
	}
	m.setTable("imports", root.get("imports"))
	for _, platform := range [...]string{"browser", "react-native"} {
		m.set("platform entry", "", jsonValue{text: root.get(platform).text})
		m.setTable("platform file", root.get(platform))
	}
	return m.File, nil
}

type manifest struct{ *facts.File }

func (m manifest) set(key, name string, value jsonValue) {
	if values := value.strings(nil); len(values) > 0 {
		m.Settings = append(m.Settings, facts.Setting{Key: key, Name: name, Values: values})
	}
}

func (m manifest) setTable(key string, table jsonValue) {
	for _, entry := range table.items {
		m.Settings = append(m.Settings, facts.Setting{Key: key, Name: entry.key, Values: entry.strings(nil)})
	}
}

// jsonValue keeps the order of an object's keys, on which `exports` depends.
type jsonValue struct {
	key   string // in the parent
	text  string // of a string
	items []jsonValue
}

func (v jsonValue) get(key string) (found jsonValue) {
	for _, item := range v.items {
		if item.key == key {
			found = item
		}
	}
	return found
}

// strings appends every string within v, whatever conditions it stands under.
func (v jsonValue) strings(list []string) []string {
	if v.text != "" {
		list = append(list, v.text)
	}
	for _, item := range v.items {
		list = item.strings(list)
	}
	return list
}

// parseJSON takes no text at all for an empty object, as the compiler does.
func parseJSON(text string) (jsonValue, error) {
	src := []byte(text)
	root, err := jsonedit.Tree(src)
	if root == nil {
		return jsonValue{}, err
	}
	return newJSONValue(src, root), nil
}

func newJSONValue(src []byte, n *jsonedit.Node) jsonValue {
	v := jsonValue{key: n.Key, text: n.Text(src)}
	for _, item := range n.Items {
		v.items = append(v.items, newJSONValue(src, item))
	}
	return v
}
