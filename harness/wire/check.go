package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"
)

// checkTimeout bounds each command that Check runs.
const checkTimeout = 10 * time.Second

// A Finding is the result of one check.
type Finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail,omitempty"`
	Fix    string `json:"fix,omitempty"`
}

const runInit = "run `memo init`"

// Check reports whether each wired file is whole, and runs each of memo's
// commands in them, with MEMO_DOCTOR=1 and failures showing. It runs only memo
// from PATH, this program, or the binary that Install was given.
func Check(ctx context.Context, c Clone) []Finding {
	s, err := open(c)
	if err != nil {
		return []Finding{{Name: "wiring", Detail: err.Error(), Fix: "correct that, then " + runInit}}
	}
	s.hint, s.ran = s.readHint(), map[command]Finding{}
	if s.record.Binary != "" {
		s.binary = s.record.Binary
	}
	var findings []Finding
	for _, f := range s.wiredFiles() {
		findings = append(findings, s.check(ctx, f)...)
	}
	if isExecutable(s.binary) && filepath.IsAbs(s.binary) && !isSelf(s.binary) {
		findings = append(findings, Finding{Name: "hooks", OK: true, Detail: "they run another copy of memo, " + s.binary, Fix: "if you have upgraded, " + runInit})
	}
	for _, path := range s.plainLinks(s.wiredFiles()) {
		findings = append(findings, Finding{Name: path, OK: true, Detail: plainLinkCause, Fix: plainLinkFix})
	}
	for path := range s.damagedLinks() {
		findings = append(findings, Finding{Name: path, Detail: "this link is broken: memo's instructions are in its target's name", Fix: runInit})
	}
	if s.hasSettings(claude()) {
		for _, path := range s.tooLooseForClaude() {
			findings = append(findings, Finding{Name: path, Detail: "Claude Code ignores it: it is not strict JSON", Fix: makeStrict})
		}
	}
	return findings
}

func (s *site) wiredFiles() []file {
	files := s.files(nil)
	for _, h := range s.wired() {
		for _, f := range h.files(s) {
			// With the team's hooks, a harness needs no init here, and so no local file.
			teamOnly := !slices.Contains(s.record.Harnesses, h.name) && !f.part.present(s.peek(f.path))
			f.unused = f.unused || f.local && teamOnly
			files = append(files, f)
		}
	}
	for _, f := range s.gitHooks() {
		f.unused = s.record.Files[s.display(f.path)] == nil && !f.part.present(s.peek(f.path))
		files = append(files, f)
	}
	return used(files)
}

func (s *site) check(ctx context.Context, f file) []Finding {
	_, content, fresh, err := s.visit(f.path)
	if !fresh {
		return nil
	}
	var findings []Finding
	commands := f.part.commands(content)
	if whole := s.checkFile(f, content, err); !whole.OK || len(commands) == 0 {
		findings = append(findings, whole)
	}
	for _, c := range commands {
		finding, done := s.ran[c]
		if !done {
			finding = s.checkCommand(ctx, c)
			s.ran[c] = finding
		}
		finding.Name = s.display(f.path) + ": memo " + printable(c.args)
		findings = append(findings, finding)
	}
	return findings
}

// checkFile asks whether installing again would change the file.
func (s *site) checkFile(f file, content []byte, err error) Finding {
	finding := Finding{Name: s.display(f.path), Fix: runInit}
	_, isHook := f.part.(syncHook)
	if isHook {
		finding.Fix = "run `memo init --git-hooks`"
	} else if f.team {
		finding.Fix = "run `memo init --commit-hooks`"
	}
	binary := program
	if commands := f.part.commands(content); len(commands) > 0 {
		binary = commands[0].program
	}
	var want []byte
	if err == nil {
		want, err = f.part.add(content, binary)
	}
	switch {
	case err != nil:
		cause, fix := explain(err)
		finding.Detail, finding.Fix = cause, fix+", then "+finding.Fix
	case isHook && same(want, content) && !isExecutable(f.path):
		finding.Detail, finding.Fix = "git skips it: it is not executable", "run `chmod +x` on it"
	case same(want, content):
		finding.OK, finding.Detail, finding.Fix = true, "has memo's "+f.part.what(), ""
	case f.part.present(content):
		finding.Detail = "has an outdated or partial copy of memo's " + f.part.what()
	default:
		finding.Detail = "lacks memo's " + f.part.what()
	}
	return finding
}

func (s *site) checkCommand(ctx context.Context, c command) Finding {
	if c.orName && !isExecutable(s.abs(c.program)) {
		c.program, c.line = program, commandLine(program, c.args)
	}
	binary := c.program
	switch {
	case binary == program:
		if binary = s.lookPath(program); binary == "" {
			return Finding{Detail: "memo is not on PATH", Fix: s.pathAdvice()}
		}
	case binary != s.record.Binary && !isSelf(binary):
		return Finding{
			Detail: fmt.Sprintf("not run: it calls %q, which memo did not write there", binary),
			Fix:    "unless you trust that program, remove the entry and " + runInit,
		}
	}
	if c.line == "" && c.args != serverArgs {
		return Finding{Detail: "not run: memo did not write these arguments", Fix: "unless you added them, remove the entry and " + runInit}
	}
	detail, err := s.run(ctx, c, binary)
	if errors.Is(err, exec.ErrNotFound) && runtime.GOOS == "windows" {
		return Finding{Detail: err.Error(), Fix: "install Git for Windows, whose Bash runs hooks"}
	}
	if err != nil {
		return Finding{Detail: err.Error(), Fix: fmt.Sprintf("make sure that %s is a current memo, or %s with one", binary, runInit)}
	}
	return Finding{OK: true, Detail: detail}
}

func isSelf(binary string) bool {
	self, _ := os.Executable()
	a, _ := os.Stat(self)
	b, _ := os.Stat(binary)
	return filepath.IsAbs(binary) && os.SameFile(a, b)
}

func (s *site) run(ctx context.Context, c command, binary string) (detail string, err error) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	cmd := shellCommand(ctx, c.line)
	if c.line == "" {
		cmd = exec.CommandContext(ctx, binary, serverArgs)
		cmd.WaitDelay = time.Second
	}
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = s.Root, &stderr
	cmd.Env = append(s.environ(forwarded()...), "MEMO_DOCTOR=1")
	if c.line == "" {
		detail, err = listTools(ctx, cmd)
	} else {
		cmd.Stdin = strings.NewReader("{}\n")
		detail, err = "runs", cmd.Run()
	}
	if err != nil && ctx.Err() != nil {
		err = errors.New("it did not answer in time")
	}
	if said, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n"); err != nil && said != "" {
		err = fmt.Errorf("%w: %s", err, printable(said))
	}
	return detail, err
}

// printable keeps text from a file or a program from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}
