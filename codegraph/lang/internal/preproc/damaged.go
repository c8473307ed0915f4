package preproc

import (
	"github.com/memo/memo/codegraph/lang/internal/scoped"
	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

// RecoverClass takes an ERROR that starts with the head of a class for that class.
// One bad member can cost the parser a whole class, whose other members parsed.
func RecoverClass(n syntax.Node, capture scoped.Capture) {
	name := n.None()
	for child := range n.All() {
		switch token := child.Token(); {
		case token == "{" && name.Exists():
			capture(scoped.As("definition.class", n), scoped.As("name", name), scoped.As("body", child))
			return
		case token == "{", token == ";", child.Field("body").Exists():
			return
		case (token == "class" || token == "struct") && child.Next().Is("identifier", "type_identifier"):
			name = child.Next()
		}
	}
}
