package keys

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// maxMerged bounds the keys that << copies, which can grow as the square of a file.
const maxMerged = 1_000_000

type yamlReader struct {
	lines    [][]byte
	anchored map[*yaml.Node]*value // nil while it is being read
	merged   int
}

func readYAML(text []byte) (documents []child, err error) {
	r := yamlReader{lines: bytes.Split(text, []byte("\n")), anchored: map[*yaml.Node]*value{}}
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, errors.New("invalid YAML: " + strings.TrimPrefix(err.Error(), "yaml: "))
		}
		roots = append(roots, document.Content...)
	}
	for i, root := range roots {
		c, err := r.child(root, root, r.lastLine(root, roots[i+1:], len(r.lines)), 0)
		if err != nil {
			return nil, err
		}
		if root.Tag != "!!null" {
			documents = append(documents, c)
		}
	}
	return documents, nil
}

// lastLine is the last with content before the next node, as yaml.v3 gives only
// where nodes start.
func (r *yamlReader) lastLine(n *yaml.Node, following []*yaml.Node, last int) int {
	if len(following) > 0 {
		last = following[0].Line - 1
	}
	for last = min(last, len(r.lines)); last > n.Line; last-- {
		line := bytes.TrimSpace(r.lines[last-1])
		isComment := bytes.HasPrefix(line, []byte("#")) && bytes.IndexByte(r.lines[last-1], '#') < n.Column // a deeper one may be text
		if len(line) > 0 && !isComment && string(line) != "---" && string(line) != "-" {
			break
		}
	}
	return max(last, n.Line)
}

func (r *yamlReader) child(key, n *yaml.Node, last, depth int) (c child, err error) {
	c.first, c.last = key.Line, last
	if n.Kind == yaml.AliasNode {
		if c.value = r.anchored[n.Alias]; c.value == nil {
			err = fmt.Errorf("the alias at line %d is inside its own anchor", n.Line)
		}
		return c, err
	}
	switch {
	case depth > maxDepth:
		err = errTooDeep
	case n.Kind == yaml.MappingNode:
		c.value, err = r.table(n, last, depth)
	case n.Kind == yaml.SequenceNode:
		c.value, err = r.list(n, last, depth)
	default:
		c.value = yamlScalar(n)
	}
	if err == nil && c.children != nil && !strings.HasPrefix(n.Tag, "!!") {
		c.text = n.Tag // !Join and !Split say different things
	}
	if n.Anchor != "" {
		r.anchored[n] = c.value
	}
	return c, err
}

func (r *yamlReader) list(n *yaml.Node, last, depth int) (*value, error) {
	list := container("list")
	for i, item := range n.Content {
		c, err := r.child(item, item, r.lastLine(item, n.Content[i+1:], last), depth+1)
		if err != nil {
			return nil, err
		}
		list.push(c)
	}
	return list, nil
}

// table takes the last of repeated keys, as the loaders that allow them do.
func (r *yamlReader) table(n *yaml.Node, last, depth int) (*value, error) {
	table := container("table")
	var bases []*value
	for i := 0; i+1 < len(n.Content); i += 2 {
		key := n.Content[i]
		name, err := r.child(key, key, key.Line, depth+1)
		if err != nil {
			return nil, err
		}
		c, err := r.child(key, n.Content[i+1], r.lastLine(key, n.Content[i+2:], last), depth+1)
		switch {
		case err != nil:
			return nil, err
		case key.Tag == "!!merge" && c.children != nil:
			bases = append(bases, c.value)
		case name.children != nil:
			table.children[name.hash()] = c
		case key.Kind == yaml.AliasNode:
			table.children[key.Alias.Value] = c
		default:
			table.children[key.Value] = c
		}
	}
	for _, base := range bases {
		if err := r.merge(table, base); err != nil {
			return nil, err
		}
	}
	return table, nil
}

// merge adds the keys that a table lacks from another, or from the first in a list that
// has each.
func (r *yamlReader) merge(table, base *value) error {
	if r.merged += len(base.children); r.merged > maxMerged {
		return errors.New("its merge keys copy too many keys")
	}
	if base.kind == "list" {
		for i := range len(base.children) {
			if err := r.merge(table, base.children[strconv.Itoa(i)].value); err != nil {
				return err
			}
		}
		return nil
	}
	for name, c := range base.children {
		if _, own := table.children[name]; !own {
			table.children[name] = c
		}
	}
	return nil
}

func yamlScalar(n *yaml.Node) *value {
	v := &value{kind: n.ShortTag(), text: n.Value}
	var decoded any
	switch {
	case v.kind == "!!str" || v.kind == "!!timestamp":
		v.kind = "string"
	// A float stays as written, since 3.10 may be a version.
	case slices.Contains([]string{"!!null", "!!bool", "!!int"}, v.kind) && n.Decode(&decoded) == nil:
		v.text = fmt.Sprint(decoded)
	}
	return v
}
