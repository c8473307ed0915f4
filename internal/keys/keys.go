// Package keys finds a key's value in a JSON, TOML or YAML file, and tells values
// apart by what they say and not by how they are laid out.
package keys

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

const (
	maxSize  = 8 << 20
	maxDepth = 200
)

var errTooDeep = errors.New("it is nested more than 200 levels deep") // maxDepth

// value is a table, a list or a scalar. YAML's aliases make one value the child of
// many, so whatever walks values must visit each only once.
type value struct {
	kind     string // table, list, string, or another scalar's type
	text     string // a scalar's
	children map[string]child
	digest   string // once needed
}

// child is a value under a key, or in a list under its index.
type child struct {
	*value
	first, last int // lines, from 1
}

func container(kind string) *value { return &value{kind: kind, children: map[string]child{}} }

func (v *value) push(c child) { v.children[strconv.Itoa(len(v.children))] = c }

func (v *value) names() []string { return slices.Sorted(maps.Keys(v.children)) }

func (v *value) hash() string {
	if v.digest == "" {
		sum := sha256.New()
		fmt.Fprintf(sum, "%q %q", v.kind, v.text)
		for _, name := range v.names() {
			fmt.Fprintf(sum, " %q %s", name, v.children[name].hash())
		}
		v.digest = hex.EncodeToString(sum.Sum(nil)[:16])
	}
	return v.digest
}

// File is a parsed file. It is not for concurrent use.
type File struct{ documents []child }

// Parse reads UTF-8 text with \n line ends, in a format that [Format] gave. Errors
// quote no value.
func Parse(format string, text []byte) (*File, error) {
	if len(text) > maxSize {
		return nil, fmt.Errorf("memo reads keys in files of up to %d MiB", maxSize>>20)
	}
	var read func([]byte) ([]child, error)
	switch format {
	case "JSON":
		read = readJSON
	case "TOML":
		read = readTOML
	case "YAML":
		read = readYAML
	default:
		return nil, errors.New("it is not a JSON, TOML or YAML file")
	}
	documents, err := read(text)
	return &File{documents}, err
}
