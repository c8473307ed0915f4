package wire

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/memo/memo/internal/jsonedit"
	"github.com/memo/memo/internal/textfmt"
)

const (
	statusLineKey  = "statusLine"
	statusLineArgs = "statusline"
	// besideVar carries a status line that memo's displaced from the same file.
	// Kept in the command, it survives a lost record and the harness's rewrites.
	besideVar = "MEMO_STATUSLINE_BESIDE"
	// nestedVar stops the recursion when the user's own script calls memo.
	nestedVar = "MEMO_STATUSLINE_NESTED"
)

// UserStatusLine returns the command that Claude Code would run for its status
// line without memo, or nil. The caller gives it the same standard input that
// it got, and prints its output beside memo's. projectDir is the payload's
// workspace.project_dir.
func UserStatusLine(ctx context.Context, projectDir, home string, getenv func(string) string) *exec.Cmd {
	if getenv(nestedVar) != "" {
		return nil
	}
	line := getenv(besideVar)
	if line == "" {
		line = inheritedStatusLine(Clone{Root: projectDir, Home: home, Getenv: getenv}).Text(statusLinePath("command"))
	}
	if line == "" {
		return nil
	}
	cmd := shellCommand(ctx, line)
	cmd.Env = append(os.Environ(), nestedVar+"=1")
	return cmd
}

func shellCommand(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, shellProgram(), "-c", line)
	cmd.WaitDelay = 100 * time.Millisecond // a child may hold the pipes open
	return cmd
}

func statusLinePath(steps ...any) jsonedit.Path { return jsonedit.Path{statusLineKey}.To(steps...) }

// inheritedStatusLine returns the settings, the project's or else the user's,
// whose status line one in the local settings hides.
func inheritedStatusLine(c Clone) *jsonedit.Doc {
	var project string
	if c.Root != "" {
		project = filepath.Join(c.Root, ".claude")
	}
	for _, dir := range []string{project, c.folder(claude())} {
		if dir == "" {
			continue
		}
		content, _ := readText(filepath.Join(dir, "settings.json"))
		doc := jsonedit.Parse(content)
		line := doc.Text(statusLinePath("command"))
		if _, _, ours := parseStatusLine(line); line != "" && !ours {
			return doc
		}
	}
	return jsonedit.Parse(nil)
}

func parseStatusLine(line string) (c command, beside string, ok bool) {
	call := line
	if rest, found := strings.CutPrefix(strings.TrimPrefix(line, "export "), besideVar+"="); found {
		if beside, call, ok = cutWord(rest); !ok {
			return command{}, "", false
		}
		call = strings.TrimPrefix(call, "&& ")
	}
	c, ok = parseCommand(call)
	c.line = strings.TrimSuffix(line, ignoreFailure)
	return c, beside, ok && c.args == statusLineArgs
}

// putStatusLine copies the layout, such as padding, of the one it hides.
func putStatusLine(doc, hidden *jsonedit.Doc, binary string) {
	line := commandLine(binary, statusLineArgs) + ignoreFailure
	old := doc.Text(statusLinePath("command"))
	if old == "" {
		doc.Set(statusLinePath("type"), "command")
		doc.Set(statusLinePath("command"), line)
		for _, key := range hidden.Keys(statusLinePath()) {
			if !doc.Has(statusLinePath(key)) {
				doc.Set(statusLinePath(key), hidden.Raw(statusLinePath(key)))
			}
		}
		return
	}
	if _, beside, ours := parseStatusLine(old); ours {
		old = beside
	}
	if old != "" {
		line = "export " + besideVar + "=" + textfmt.ShellWord(old) + " && " + line
	}
	doc.Set(statusLinePath("command"), line)
}

func dropStatusLine(doc, original *jsonedit.Doc) {
	switch _, beside, ours := parseStatusLine(doc.Text(statusLinePath("command"))); {
	case !ours:
	case beside != "" && beside == original.Text(statusLinePath("command")):
		doc.Set(statusLinePath("command"), original.Raw(statusLinePath("command"))) // with its escapes
	case beside != "":
		doc.Set(statusLinePath("command"), beside)
	default:
		doc.Delete(statusLinePath())
		doc.Prune(nil, original)
	}
}
