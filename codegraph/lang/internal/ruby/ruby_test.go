package ruby_test

import (
	"strings"
	"testing"

	"github.com/memo/memo/codegraph/lang/internal/langtest"
)

func TestEdges(t *testing.T)      { langtest.EachProject(t, langtest.Edges) }
func TestMangled(t *testing.T)    { langtest.EachProject(t, langtest.Mangled) }
func TestUses(t *testing.T)       { langtest.Uses(t, "testdata/uses/uses.txtar") }
func TestProperties(t *testing.T) { langtest.Properties(t, langtest.Syntax{Comment: "#"}) }

func TestOutline(t *testing.T) {
	langtest.Outline(t, "cart.rb", `module Shop
  # A basket of lines.
  class Admin::Cart < Base
    QUERY = <<~SQL
      select 1
    SQL
    attr_reader :size, :rate

    # Adds a line.
    def add(line, label: "secret")
      def hidden; end
    end

    private def empty? = size.zero?
    def self.build; end
    Line = Struct.new(:cents) do
      def label; end
    end
  end

  module Money
    def round; end
    class Error < StandardError; end
  end
end
`, `
class Cart 3-19 true | class Admin::Cart < Base | A basket of lines.
constant Cart.QUERY 4-6 true | QUERY
method Cart.size 7-7 true | attr_reader :size
method Cart.rate 7-7 true | attr_reader :rate
method Cart.add 10-12 true | def add(line, label: "...") | Adds a line.
method Cart.empty? 14-14 false | def empty?
method Cart.build 15-15 true | def self.build; end
class Cart.Line 16-18 true | Line = Struct.new(:cents)
method Cart.Line.label 17-17 true | def label; end
module Money 21-24 true | module Money
method Money.round 22-22 true | def round; end
class Error 23-23 true | class Error < StandardError; end
`)
}

func TestFingerprints(t *testing.T) {
	langtest.Groups(t, "a.rb", [][]string{
		{"def f(a)\n g(a, 'x')\nend", "def h a; g a, \"x\"; end"},
		{"def f(a)\n g(a), 'x'\nend"},
		{`def f = "#{ a }"`, `def f = "#{a}"`},
		{`def f = '#{a}'`},
		{`def f = "a\n"`},
		{`def f = 'a\n'`},
		{"def f\n a\n -b\nend"},
		{"def f\n a -\n b\nend"},
		{"def f = g { |a| a }"},
		{"def f = g { |a,| a }"},
		{"A = <<~T\n  x\n   y\nT\n", "A = <<~T\n    x\n     y\n  T\n", "A = <<-T\nx\n y\n  T\n"},
		{"A = <<-T\n  x\n   y\nT\n"},
		{"A = <<~T\n  x\n  y\nT\n"},
		{"A = <<~T.strip if b\n  x\nT\n"},
		{"A = <<~T.strip if b\n  y\nT\n"},
		{"A = %w[a b]", "A = %w[\n a\n b\n]"},
		{"A = %w[ab]"},
		{"A = /a b/"},
		{"A = /a  b/"},
		{"class A\n def f = 1\nend", "class A\n private\n public\n def f = 1\nend"},
		{"class A\n private\n def f = 1\nend"},
		{"class A\n protected\n def f = 1\nend"},
		{"A, B = 1, 2"},
		{"A, B = 1, 3"},
		{"A = []", "A = []\nLog.info(A)"},
		{"A = []\nA << 1"},
		{"A = []\nA[0] = 1"},
		{"if a\n A = 1\nend"},
		{"if b\n A = 1\nend"},
	})
}

func TestHostile(t *testing.T) {
	langtest.Hostile(t, "a.rb", map[string]string{
		"nested modules":    strings.Repeat("module A; X = 1; ", 600) + strings.Repeat("end; ", 600),
		"nested calls":      "A = " + strings.Repeat("f(", 5000) + strings.Repeat(")", 5000),
		"heredocs":          "A = [" + strings.Repeat("<<T, ", 200) + "]\n" + strings.Repeat("x\nT\n", 200),
		"long heredoc name": "A = <<" + strings.Repeat("T", 300) + "\nx\n",
		"nested strings":    "A = " + strings.Repeat(`"#{`, 300),
		"cycle":             "class A < B; include A; def f = g; end\nclass B < A; end",
		"unclosed":          langtest.Numbered(1000, "class A%d\n def f%d\n"),
	})
}
