package main

import (
	"bufio"
	"os"
	"strings"
	"time"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/usage"
)

const opencodeVersion = "1.19.5"

func opencodeProgram() string {
	return setup.Program("opencode-ai", opencodeVersion, "opencode-linux-*/bin/opencode")
}

func opencodeDriver() driver {
	return driver{
		name: "opencode", title: "OpenCode", setUp: setUpOpencode, run: runOpencode, stay: serveOpencode, shortens: true,
		shell: func(command string) step {
			return step{tool: "bash", input: object{"command": command, "description": "Runs it"}}
		},
		read: func(file string) step { return step{tool: "read", input: object{"filePath": file}} },
		edit: func(file, from, to string) step {
			return step{tool: "edit", input: object{"filePath": file, "oldString": from, "newString": to}}
		},
		memo: func(tool string, input object) step { return step{tool: "memo_" + tool, input: input} },
	}
}

func setUpOpencode(r *rig) {
	r.Write("../home/.config/opencode/opencode.json", must.JSON(object{
		"model":    "anthropic/claude-sonnet-5-5",
		"provider": object{"anthropic": object{"options": object{"baseURL": r.model.URL + "/v1", "apiKey": dummyKey}}},
	}))
	r.Env = append(r.Env, "OPENCODE_DISABLE_MODELS_FETCH=1", "npm_config_offline=true")
}

func runOpencode(r *rig, prompt string) (own usage.Tokens) {
	type event struct {
		Part struct {
			Tokens struct {
				Input, Output, Reasoning int64
				Cache                    struct{ Read, Write int64 }
			}
		}
	}
	for _, e := range must.Lines[event](r.Run("", opencodeProgram(), "run", "--format", "json", prompt)) {
		t := e.Part.Tokens
		own = own.Plus(usage.Tokens{Input: t.Input, Output: t.Output + t.Reasoning, CacheRead: t.Cache.Read, CacheWrite: t.Cache.Write})
	}
	return own
}

// serveOpencode plays a session in OpenCode's server, which is what its interfaces use.
func serveOpencode(r *rig, prompt string, done func() bool) {
	server := r.Command("", opencodeProgram(), "serve", "--hostname", "127.0.0.1", "--port", "0")
	out := must.Get(server.StdoutPipe())
	must.Do(server.Start())
	words := bufio.NewScanner(out)
	for words.Split(bufio.ScanWords); words.Scan(); {
		if strings.HasPrefix(words.Text(), "http://127.0.0.1:") {
			r.Run("", opencodeProgram(), "run", "--attach", words.Text(), prompt)
			break
		}
	}
	for deadline := time.Now().Add(time.Minute); !done() && time.Now().Before(deadline); {
		time.Sleep(100 * time.Millisecond)
	}
	must.Do(server.Process.Signal(os.Interrupt))
	_ = server.Wait() // it reports the signal
}

func opencodeDelegates(r *rig) {
	const task = "Find out whether a closed Subject throws when emitting late. " + rule
	d := opencodeDriver()
	r.wire(d)
	r.Memo("note", noteText, "--evidence", noteEvidence)
	delegate := step{tool: "task", input: object{"subagent_type": "general", "description": "Look", "prompt": task}}
	requests := r.model.play([]step{delegate}, func() { d.run(r, "go") })
	r.Memo("worker")
	r.expect(sent(requests, 1, task) && sent(requests, 1, noteText) && !sent(requests, 1, "memo's profile is"), "the subagent starts with the note for its task")
	err := r.Command("", "memo", "note", "Check first", "--evidence", `said:"`+rule+`"`).Run()
	r.expect(err != nil && !strings.Contains(r.Run("", "memo", "list", "--type", "preference"), "checks"), "its task is not the user's words")
	r.expect(len(requests) == 3 && r.tokens().CacheRead == 3*cachedTokens, "the ledger has its response, and its parent's two")

	r.Write(".opencode/command/ship.md", rule+" Ship $ARGUMENTS.\n")
	requests = r.model.play(nil, func() { r.Run("", opencodeProgram(), "run", "--command", "ship", "the", "blue", "build") })
	r.Memo("worker")
	said := func(words string) bool {
		return r.Command("", "memo", "note", "Mind this", "--evidence", `said:"`+words+`"`).Run() == nil
	}
	r.expect(sent(requests, 0, rule) && said("the blue build") && !said(rule) && !strings.Contains(r.Run("", "memo", "list", "--type", "preference"), "checks"),
		"of a slash command, only the arguments are the user's words")
	r.expectQuietLog()
}
