package runner_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memo/memo/harness/runner"
	"github.com/memo/memo/internal/model/modeltest"
)

const module = "github.com/memo/memo"

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("..", "..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// firstBlock returns a page's first code in a language.
func firstBlock(t *testing.T, page, language string) string {
	t.Helper()
	_, code, _ := strings.Cut(readFile(t, page), "```"+language+"\n")
	code, _, _ = strings.Cut(code, "```")
	return code
}

func TestThePlanInTheDocsRuns(t *testing.T) {
	plan, err := runner.ParsePlan([]byte(firstBlock(t, "docs/run.md", "yaml")))
	if err != nil {
		t.Fatal(err)
	}
	if states := statesOf(newWorld(t, modeltest.Say("Done.")).mustRun(plan)); states != "done done done" {
		t.Error(states)
	}
}

func TestTheProgramInTheDocsWorksInAnotherModule(t *testing.T) {
	w := newWorld(t, modeltest.Say("Cents are never split."))
	root, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	// With memo's own requirements, the build needs no network.
	dir := t.TempDir()
	for name, content := range map[string]string{
		"main.go": firstBlock(t, "docs/sdk.md", "go"),
		"go.sum":  readFile(t, "go.sum"),
		"go.mod":  strings.Replace(readFile(t, "go.mod"), module, "example.com/fleet", 1),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, args := range [][]string{
		{"mod", "edit", "-require=" + module + "@v0.0.0", "-replace=" + module + "=" + root},
		{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", "fleet", "."},
	} {
		command := exec.Command("go", args...)
		command.Dir = dir
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", args[0], err, out)
		}
	}
	program := exec.Command(filepath.Join(dir, "fleet"))
	program.Dir, program.Env = w.repo.Dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	for name, value := range w.env {
		program.Env = append(program.Env, name+"="+value)
	}
	out, err := program.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	wantIn(t, string(out), "verified", "Totals are in cents", "Cents are never split.")
}
