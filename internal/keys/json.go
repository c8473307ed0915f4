package keys

import (
	"sort"

	"github.com/memo/memo/internal/jsonedit"
)

// readJSON allows comments and trailing commas. Of repeated keys the last counts, as
// with JSON.parse.
func readJSON(text []byte) ([]child, error) {
	root, err := jsonedit.Tree(text)
	if root == nil {
		return nil, err
	}
	var ends []int
	for i, b := range text {
		if b == '\n' {
			ends = append(ends, i)
		}
	}
	var convert func(*jsonedit.Node) child
	convert = func(n *jsonedit.Node) child {
		c := child{first: sort.SearchInts(ends, n.Lead) + 1, last: sort.SearchInts(ends, n.End) + 1}
		switch n.Kind {
		case '{':
			c.value = container("table")
			for _, item := range n.Items {
				c.children[item.Key] = convert(item)
			}
		case '[':
			c.value = container("list")
			for _, item := range n.Items {
				c.push(convert(item))
			}
		case '"':
			c.value = &value{kind: "string", text: n.Text(text)}
		default:
			// As written, since 1.10 may be a version and a float64 drops digits.
			c.value = &value{kind: "literal", text: string(text[n.Start:n.End])}
		}
		return c
	}
	return []child{convert(root)}, nil
}
