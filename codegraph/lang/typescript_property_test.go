package lang_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// program writes a random function. One seed decides what it says and another
// how it is formatted; one of its choices can be made differently.
type program struct {
	content, style *rand.Rand
	choices        int
	changeAt       int  // the choice to make differently, from 1
	broken         bool // whether the function has a syntax error
}

func (p *program) choose(options ...string) string {
	i := p.content.IntN(len(options))
	if p.choices++; p.choices == p.changeAt {
		i++
	}
	return options[i%len(options)]
}

func (p *program) either(options ...string) string { return options[p.style.IntN(len(options))] }
func (p *program) gap() string                     { return p.either(" ", " ", "\n    ", " /* c */ ", " // c\n    ") }

func (p *program) list(opening, closing string, items ...string) string {
	return opening + p.gap() + strings.Join(items, ","+p.gap()) + p.either("", ",") + p.gap() + closing
}

// spare may add parentheses that change nothing. Only a sound tree tells that.
func (p *program) spare(code string) string {
	if p.broken {
		return code
	}
	return p.either(code, code, "("+code+")")
}

func (p *program) operand(depth int) string {
	switch kind := p.content.IntN(3 + 4*min(depth, 1)); kind {
	case 0:
		return p.spare(p.choose("a", "b", "c.d", "null"))
	case 1:
		return p.choose("1", "2", "30") + p.either("", ".0", "e0")
	case 2:
		quote := p.either(`"`, "'")
		return quote + p.choose("x", "x y", "x  y", "// x", "") + quote
	case 3:
		return p.spare(p.choose("g", "h") + p.list("(", ")", p.expression(depth-1), p.expression(depth-1)))
	case 4:
		quote := p.either("", `"`)
		return "g(" + p.list("{", "}", quote+p.choose("k", "l")+quote+": "+p.expression(depth-1)) + ")"
	case 5:
		return "g(" + p.either("x", "(x)") + " =>" + p.gap() + p.expression(depth-1) + ")"
	default:
		return "(" + p.operand(depth-1) + " " + p.choose("||", "&&") + " " + p.operand(depth-1) + ")"
	}
}

func (p *program) expression(depth int) string {
	return p.spare(p.operand(depth) + " " + p.choose("+", "-", "*", "===", "!==", "<=") + p.gap() + p.operand(depth))
}

func (p *program) annotation() string {
	return ": " + p.either("", "| ") + p.spare(p.choose("string", "A<B>", "A[]")) + " |" + p.gap() + p.choose("null", "C", "1")
}

func (p *program) statement(depth int) string {
	end := p.either(";", "") + "\n"
	switch p.content.IntN(2 + min(depth, 1)) {
	case 0:
		return "  " + p.choose("let", "const") + " v" + p.annotation() + " = " + p.expression(depth) + end
	case 1:
		return "  a " + p.choose("=", "+=") + " " + p.expression(depth) + end
	default:
		return "  if (" + p.expression(depth-1) + ") {\n" + p.block(depth-1) + "  }\n"
	}
}

func (p *program) block(depth int) string {
	first, second := p.statement(depth), "  step()"+p.either(";", "")+"\n"
	if p.choose("in order", "swapped") == "swapped" {
		first, second = second, first
	}
	return first + second + p.statement(depth)
}

func (p *program) file(neighbour string) string {
	name, mistake := p.either("f", "renamed"), ""
	if p.broken {
		mistake = "  let z = ? 1;\n"
	}
	src := fmt.Sprintf("%s\n%sfunction %s%s {\n%s%s%s  return %[3]s(a)\n}\n", neighbour, p.either("", "export "),
		name, p.list("(", ")", "a"+p.annotation()), p.block(2), mistake, p.block(1))
	return strings.ReplaceAll(src, "\n", p.either("\n", "\r\n"))
}

func TestFingerprintsFollowContentAndNotFormat(t *testing.T) {
	for name, tc := range map[string]struct {
		neighbour string
		broken    bool
	}{
		"sound":                {},
		"error in a neighbour": {neighbour: "function other() {\n  if (a {\n}"},
		"error in the symbol":  {broken: true},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(120) {
				path := [...]string{"a.ts", "a.tsx"}[seed%2]
				write := func(style uint64, changeAt int) (src string, choices int) {
					p := &program{content: rand.New(rand.NewPCG(seed, 0)), style: rand.New(rand.NewPCG(seed, style)), changeAt: changeAt, broken: tc.broken}
					src = p.file(tc.neighbour)
					return src, p.choices
				}
				src, choices := write(1, 0)
				if damaged := extract(t, path, src).Damaged(); damaged != (name != "sound") {
					t.Fatalf("Damaged = %v for\n%s", damaged, src)
				}
				want := lastFingerprint(t, path, src)
				if reformatted, _ := write(2, 0); lastFingerprint(t, path, reformatted) != want {
					t.Fatalf("a reformat changed the fingerprint:\n%s\n%s", src, reformatted)
				}
				for changeAt := 1 + int(seed%11); changeAt <= choices; changeAt += 11 {
					if changed, _ := write(1, changeAt); lastFingerprint(t, path, changed) == want {
						t.Fatalf("a change kept the fingerprint:\n%s\n%s", src, changed)
					}
				}
			}
		})
	}
}
