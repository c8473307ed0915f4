// Command harness runs the real Claude Code and Codex, wired by `memo init` alone,
// against a scripted model, and checks what that model is sent.
//
//	CLAUDE_BIN=... CODEX_BIN=... go run ./bench/harness -memo /tmp/memo -repo RXJS
//
// RXJS is the corpus that bench/graph/corpus builds. Everything runs in a throwaway
// HOME and a network namespace with only loopback, so it needs Linux, unshare and ip.
// Run it from the root of this repo, whose plugin it installs.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/sandbox"
)

const isolatedVar = "MEMO_BENCH_ISOLATED"

var failed bool

func expect(ok bool, claim string) {
	mark := "ok"
	if !ok {
		mark, failed = "FAIL", true
	}
	fmt.Printf("%-4s  %s\n", mark, claim)
}

// sent reports whether the model's nth request, or its last if n is -1, has the text.
func sent(requests []string, n int, text string) bool {
	if n < 0 {
		n += len(requests)
	}
	return n >= 0 && n < len(requests) && strings.Contains(requests[n], text)
}

func main() {
	binary, repo := flag.String("memo", "memo", "the binary to wire"), flag.String("repo", "", "the RxJS corpus")
	only := flag.String("only", "", "run only the scenario with this name")
	flag.Parse()
	if *repo == "" || os.Getenv("CLAUDE_BIN") == "" || os.Getenv("CODEX_BIN") == "" {
		log.Fatal("give -repo, and set CLAUDE_BIN and CODEX_BIN to the harnesses' native binaries")
	}
	if os.Getenv(isolatedVar) == "" {
		isolate()
		return
	}
	scenarios := map[string]func(*rig){
		"claude-tools": claudeCallsTools, "codex-tools": codexCallsTools,
		"claude-hooks": claudeLearns, "codex-hooks": codexLearns, "plugin": pluginWorks,
	}
	for _, name := range slices.Sorted(maps.Keys(scenarios)) {
		if *only == "" || *only == name {
			fmt.Println("#", name)
			r := newRig(*binary, *repo)
			scenarios[name](r)
			r.close()
		}
	}
	if failed {
		os.Exit(1)
	}
}

func isolate() {
	args := []string{"-rn", "sh", "-c", `ip link set lo up && exec "$@"`, "sh", sandbox.Must(os.Executable())}
	cmd := exec.Command("unshare", append(args, os.Args[1:]...)...)
	cmd.Env = []string{isolatedVar + "=1", "PATH=/usr/bin:/bin:/usr/sbin:/sbin", "CLAUDE_BIN=" + os.Getenv("CLAUDE_BIN"), "CODEX_BIN=" + os.Getenv("CODEX_BIN")}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	sandbox.Check(cmd.Run())
}
