package rust

import (
	"strings"

	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

// macroArguments has a macro's tokens parsed as the arguments of a call or as an
// array, which is how rustfmt reads them too. The few macros that are known to
// hold declarations are parsed as a module's body.
func macroArguments(n syntax.Node) (text string, lead int) {
	if n.Kind() != "token_tree" || n.Parent().Kind() != "macro_invocation" || n.HasError() {
		return "", 0
	}
	macro := n.Parent().Field("macro")
	if macro.Kind() == "scoped_identifier" {
		macro = macro.Field("name")
	}
	name, text := macro.Text(), n.Text()
	switch {
	case text[0] == '{' && (name == "lazy_static" || name == "thread_local" || strings.HasPrefix(name, "cfg_") && name != "cfg_if"):
		return "mod m" + text, len("mod m")
	case text[0] == '{' || !n.Child("identifier").Exists() && !n.Child("token_tree").Exists(): // or only literals
		return "", 0
	}
	masked := []byte(text)
	for i := n.Index(); i < n.After(); i++ {
		token := n.At(i)
		at := masked[token.Start()-n.Start():]
		switch word := token.Token(); {
		case word == "_" && strings.HasSuffix(name, "matches"):
			copy(at, "x")
		case word == "if" && strings.HasSuffix(name, "matches") && token.Parent() == n:
			copy(at, "&&")
		case token.Parent() == n && (word == "=>" || word == "#" || word == "$" || word == "@"): // spares a slow recovery
			return "", 0
		}
	}
	if text[0] == '[' {
		return string(masked) + ";", 0
	}
	return "f" + string(masked) + ";", len("f")
}
