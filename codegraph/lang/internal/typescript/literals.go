package typescript

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/codegraph/lang/internal/extract"
)

func isKey(n node) bool { return n.Role() == "key" || n.Role() == "name" }

func (f *fingerprinter) stringLiteral(n node) {
	switch text := n.Text(); {
	case n == f.part.name:
	case isKey(n):
		f.Add(extract.Key, unquote(text))
	case n.Parent().Kind() == "jsx_attribute": // has entities, and no escapes
		f.Add(extract.Text, strings.ReplaceAll(strings.ReplaceAll(text[1:len(text)-1], "&quot;", `"`), "&apos;", "'"))
	default:
		f.Add(extract.Text, unquote(text))
	}
}

func (f *fingerprinter) number(n node) {
	if isKey(n) {
		f.Add(extract.Key, canonicalNumber(n.Text()))
	} else {
		f.Add(extract.Code, canonicalNumber(n.Text()))
	}
}

// canonicalNumber returns one spelling for all numerals of one value.
func canonicalNumber(numeral string) string {
	const longest = 400 // converting takes quadratic time
	numeral = strings.ToLower(strings.ReplaceAll(numeral, "_", ""))
	if len(numeral) > longest {
		return numeral
	}
	digits, isBig := strings.CutSuffix(numeral, "n")
	if integer, ok := new(big.Int).SetString(digits, 0); ok {
		if isBig {
			return integer.String() + "n"
		}
		return integer.String()
	}
	if value, err := strconv.ParseFloat(numeral, 64); err == nil {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return numeral
}

func sortedFlags(flags string) string {
	letters := []byte(flags)
	slices.Sort(letters)
	return string(letters)
}

// template keeps every byte outside the substitutions.
func (f *fingerprinter) template(n node) {
	f.Add(extract.Mark, "template")
	start := n.Start()
	for child := range n.Children() {
		if child.Is("template_substitution", "template_type") {
			f.Add(extract.Text, f.tree.Source[start:child.Start()])
			f.write(child)
			start = child.End()
		}
	}
	f.Add(extract.Text, f.tree.Source[start:n.End()])
}

// jsxElement writes text as it is rendered, so that wrapping it, which trades
// spaces for `{" "}`, changes nothing.
func (f *fingerprinter) jsxElement(n node) {
	var text []byte
	start := n.Start()
	for child := range n.Children() {
		if child.Is("jsx_text", "html_character_reference") {
			continue
		}
		text, start = appendJSXText(text, f.tree.Source[start:child.Start()]), child.End()
		if inner := child.First(); child.Kind() == "jsx_expression" && (!inner.Exists() || inner.Kind() == "string" && unquote(inner.Text()) == " ") {
			text = appendJSXText(text, unquote(inner.Text()))
			continue
		}
		f.Add(extract.Text, string(text))
		text = text[:0]
		f.write(child)
	}
}

// appendJSXText follows JSX: white space at either end vanishes if it holds a
// line break. Any other run of it is one space.
func appendJSXText(text []byte, raw string) []byte {
	const blank = " \t\n"
	for first := true; raw != ""; first = false {
		rest := strings.TrimLeft(raw, blank)
		space := raw[:len(raw)-len(rest)]
		vanishes := space == "" || (first || rest == "") && strings.Contains(space, "\n")
		if !vanishes && (len(text) == 0 || text[len(text)-1] != ' ') {
			text = append(text, ' ')
		}
		end := strings.IndexAny(rest, blank)
		if end < 0 {
			end = len(rest)
		}
		text, raw = append(text, rest[:end]...), rest[end:]
	}
	return text
}
