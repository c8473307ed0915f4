package lint

import (
	"path"
	"regexp"
	"slices"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/memo/memo/client/internal/markdown"
	"github.com/memo/memo/client/internal/refs"
	"github.com/memo/memo/internal/once"
)

// maxCommand bounds the bytes of a line that is read as a command.
const maxCommand = 1000

// checkCommands checks the scripts and paths of a block's shell commands.
func (l *linter) checkCommands(d *document, b *markdown.Block) {
	isCode := b.Kind == markdown.Code
	isShell := slices.Contains([]string{"", "sh", "bash", "zsh", "shell", "console", "fish", "text", "powershell"}, b.Language)
	if isCode && (!isShell || len(d.mentions(b)) > 0) {
		return
	}
	var sentences *refs.Sentences
	var at place
	comment := "" // the last one of a code block
	for i, span := range b.Spans {
		if span.Kind == markdown.Prose && !span.Struck {
			l.checkUnquoted(d, b, i)
		}
		if span.Kind != markdown.CodeSpan || span.Struck || len(span.Text) > maxCommand || !isCode && !strings.Contains(span.Text, " ") {
			continue
		}
		m := mention{doc: d, block: b}
		if isCode {
			command, remark, _ := strings.Cut(span.Text, "#")
			if strings.TrimSpace(command) == "" {
				comment = remark
			}
			m.Before, m.After = comment, remark
		} else {
			if sentences == nil {
				sentences = refs.NewSentences(b)
			}
			m.Before, m.After = sentences.Around(i, 0, 0)
		}
		for _, words := range commandsIn(span, m) {
			l.checkCommand(words, &at)
		}
	}
}

var unquoted = once.Value[*regexp.Regexp]{Make: func() *regexp.Regexp { return pattern(`\b(?:npm|pnpm|yarn|bun) run [\w:-]*\w`) }}

// checkUnquoted checks the scripts that a block's span of prose runs.
func (l *linter) checkUnquoted(d *document, b *markdown.Block, i int) {
	span := b.Spans[i]
	found := unquoted.Get().FindAllStringIndex(span.Text, -1)
	if found == nil {
		return
	}
	sentences := refs.NewSentences(b)
	for _, at := range found {
		m := mention{doc: d, block: b}
		m.Before, m.After = sentences.Around(i, at[0], at[1]-at[0])
		for _, words := range commandsIn(markdown.Span{Text: span.Text[at[0]:at[1]], Offset: span.Offset + at[0]}, m.doubted()) {
			l.checkScript(words, false)
		}
	}
}

// doubted returns a mention that is reported only if history vouches for it, as an example is.
func (m mention) doubted() mention {
	m.Before = "(example) " + m.Before
	return m
}

// commandsIn returns the words of each command of a line. A word that the shell
// would expand has no Text.
func commandsIn(span markdown.Span, m mention) (commands [][]mention) {
	// A placeholder such as <name> would read as a redirection.
	line := strings.NewReplacer("$ ", "  ", " <", " $", "> ", "_ ").Replace(strings.TrimSuffix(span.Text, `\`) + " ")
	file, err := shell.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	shell.Walk(file, func(node shell.Node) bool {
		if call, ok := node.(*shell.CallExpr); ok && len(call.Args) > 0 {
			var words []mention
			for _, arg := range call.Args {
				m.Text, m.Offset = arg.Lit(), span.Offset+int(arg.Pos().Offset())
				if !strings.HasPrefix(m.doc.Source[m.Offset:], m.Text) || strings.HasPrefix(m.doc.Source[m.Offset+len(m.Text):], "<") {
					m.Text = ""
				}
				words = append(words, m)
			}
			commands = append(commands, words)
		}
		return true
	})
	return commands
}

// place is where a block's commands have gone.
type place struct {
	entered []string
	unknown bool // a folder that the repo lacks, such as another clone
}

func (l *linter) checkCommand(words []mention, at *place) {
	program := words[0].Text
	if at.unknown {
		for i := range words {
			words[i] = words[i].doubted()
		}
	}
	l.checkScript(words, len(at.entered) > 0)
	if slices.Contains([]string{"mkdir", "touch", "rm", "cp", "mv", "git", "gh", "curl", "docker", "echo", "tee"}, program) {
		return // what these name need not exist, or is no file
	}
	isRunner := slices.Contains([]string{"cd", "sh", "bash", "source", "node", "python", "python3", "tsx", "ruby"}, program)
	for i, m := range words {
		r, _ := refs.Parse(m.Text)
		if m.Path = r.Path; m.Path == "" || strings.HasPrefix(m.Path, "-") {
			continue
		}
		if folder, isPackages := strings.CutSuffix(m.Path, "/..."); isPackages {
			m.Path = folder
		}
		if isRun := i == 0 || i == 1 && isRunner; !isRun {
			m = m.doubted() // an argument is as often made up
		}
		l.checkPath(m, at.entered)
	}
	if program == "cd" && len(words) > 1 {
		folder := words[1].Text
		found := l.now.Find(folder, words[1].doc.dir())
		at.entered = slices.Concat(at.entered, found, []string{path.Clean(folder)})
		at.unknown = at.unknown || folder == "" || len(found) == 0 && strings.Trim(folder, "./-") != ""
	}
}
