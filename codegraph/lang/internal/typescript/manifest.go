package typescript

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/lang/internal/syntax"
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

// parseJSON reads JSON with comments and trailing commas. No text at all is an
// empty object, as it is to the compiler.
func parseJSON(text string) (jsonValue, error) {
	p := &jsonParser{tokens: lex(text, nil)}
	if len(p.list) == 0 {
		return jsonValue{}, nil
	}
	root, err := p.value(0)
	if errors.Is(err, errJSON) || err == nil && p.next < len(p.list) {
		offset := p.at(min(p.next, len(p.list)-1)).start
		err = fmt.Errorf("%w at line %d", errJSON, 1+strings.Count(text[:offset], "\n"))
	}
	return root, err
}

var errJSON = errors.New("invalid JSON")

type jsonParser struct {
	*tokens
	next int
}

func (p *jsonParser) accept(text string) bool {
	found := p.text(p.next) == text
	if found {
		p.next++
	}
	return found
}

func (p *jsonParser) value(depth int) (v jsonValue, err error) {
	switch {
	case depth > syntax.MaxDepth:
		return v, syntax.ErrTooDeep
	case p.accept("{"):
		return p.items("}", depth)
	case p.accept("["):
		return p.items("]", depth)
	case p.at(p.next).kind == stringToken:
		v.text, err = p.string()
		return v, err
	}
	if p.accept("-"); !json.Valid([]byte(p.text(p.next))) {
		return v, errJSON
	}
	p.next++
	return v, nil
}

func (p *jsonParser) string() (text string, err error) {
	if p.at(p.next).kind != stringToken || json.Unmarshal([]byte(p.text(p.next)), &text) != nil {
		return "", errJSON
	}
	p.next++
	return text, nil
}

func (p *jsonParser) items(closing string, depth int) (v jsonValue, err error) {
	for !p.accept(closing) {
		key := ""
		if closing == "}" {
			if key, err = p.string(); err != nil || !p.accept(":") {
				return v, errJSON
			}
		}
		item, err := p.value(depth + 1)
		if err != nil {
			return v, err
		}
		item.key = key
		v.items = append(v.items, item)
		if !p.accept(",") && p.text(p.next) != closing {
			return v, errJSON
		}
	}
	return v, nil
}
