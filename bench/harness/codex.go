package main

import (
	"bufio"
	"fmt"
	"strings"
	"time"

	"github.com/creack/pty"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/usage"
)

const codexVersion = "0.177.3"

func codexProgram() string {
	return setup.Program("@openai/codex", codexVersion, "@openai/codex-linux-*/vendor/*/bin/codex")
}

// codexDriver names no model, so Codex uses its default, which is in code mode.
func codexDriver() driver {
	call := func(tool string, input any) step {
		return step{script: fmt.Sprintf("text(await tools.%s(%s))", tool, must.JSON(input))}
	}
	shell := func(command string) step { return call("exec_command", object{"cmd": command}) }
	return driver{
		name: "codex", title: "Codex", setUp: setUpCodex, run: runCodex,
		shell: shell,
		read:  func(file string) step { return shell("cat " + file) },
		edit: func(file, from, to string) step {
			return call("apply_patch", fmt.Sprintf("*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch", file, from, to))
		},
		memo: func(tool string, input object) step { return call("mcp__memo__"+tool, input) },
	}
}

func setUpCodex(r *rig) {
	r.Write("../home/.codex/config.toml", fmt.Sprintf(`model_provider = "mock"
check_for_update_on_startup = false
[model_providers.mock]
name = "mock"
base_url = "%s/v1"
wire_api = "responses"
[projects.%q]
trust_level = "trusted"
`, r.model.URL, r.Repo))
	r.trustCodexHooks()
}

// trustCodexHooks answers the question that Codex's terminal interface asks.
func (r *rig) trustCodexHooks() {
	cmd := r.Command("", codexProgram(), "--no-daemon")
	cmd.Stdin = nil
	terminal := must.Get(pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 150}))
	defer terminal.Close()
	stop := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	go func() {
		words := bufio.NewScanner(terminal)
		for words.Split(bufio.ScanWords); words.Scan(); {
			if strings.Contains(words.Text(), "Trust") && stop.Reset(20*time.Second) {
				break
			}
		}
		for _, key := range []string{"\x1b[B", "\r", "/quit", "\r"} { // "Trust all and continue"
			time.Sleep(2 * time.Second)
			_, _ = terminal.WriteString(key)
		}
		for words.Scan() {
			continue // a full terminal would stall it
		}
	}()
	_ = cmd.Wait()
	stop.Stop()
}

func runCodex(r *rig, prompt string) (own usage.Tokens) {
	type event struct {
		Usage struct {
			Input  int64 `json:"input_tokens"`
			Cached int64 `json:"cached_input_tokens"`
			Output int64 `json:"output_tokens"`
		}
	}
	for _, e := range must.Lines[event](r.Run("", codexProgram(), "exec", "--json", "--sandbox", "workspace-write", prompt)) {
		own = own.Plus(usage.Tokens{Input: e.Usage.Input - e.Usage.Cached, CacheRead: e.Usage.Cached, Output: e.Usage.Output})
	}
	return own
}
