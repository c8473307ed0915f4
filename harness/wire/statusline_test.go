package wire_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memo/memo/harness/wire"
)

func (r *repo) userStatusLine() string {
	cmd := wire.UserStatusLine(r.Context(), r.Root, r.Home, r.Getenv)
	if cmd == nil {
		return "none"
	}
	cmd.Stdin = strings.NewReader("payload\n")
	return strings.TrimSpace(string(must(cmd.Output())))
}

func statusLine(command string) string {
	return `{"statusLine": {"type": "command", "command": ` + string(must(json.Marshal(command))) + `, "padding": 2}}`
}

func TestUserStatusLineFollowsPrecedence(t *testing.T) {
	r := newRepo(t, nil)
	r.equal("none", r.userStatusLine())
	r.write(filepath.Join(r.Home, ".claude/settings.json"), statusLine(`read -r in; echo "user $in"`))
	r.equal("user payload", r.userStatusLine())
	r.install(wire.Options{})
	r.has(local, `"padding": 2`)
	r.write(".claude/settings.json", statusLine("memo statusline"))
	r.equal("user payload", r.userStatusLine())
	r.write(".claude/settings.json", statusLine("echo project"))
	r.equal("project", r.userStatusLine())
}

func TestDisplacedStatusLineKeepsShowing(t *testing.T) {
	bothWays(t, wire.Options{}, func(r *repo) {
		r.write(".claude/settings.json", statusLine("echo project"))
		r.write(local, statusLine("printf '%s ' \"it's\" # mine\necho $((1+1))"))
		r.binary = filepath.Join(r.bin, "memo-env")
		r.script(r.binary, "#!/bin/sh\nprintf %s \"$MEMO_STATUSLINE_BESIDE\"\n")
	}, func(r *repo) {
		var settings struct{ StatusLine struct{ Command string } }
		r.ok(json.Unmarshal([]byte(r.read(local)), &settings))
		r.env["MEMO_STATUSLINE_BESIDE"] = string(must(exec.Command("sh", "-c", settings.StatusLine.Command).Output()))
		r.equal("it's 2", r.userStatusLine())
	})
}

func TestStatusLineThatCallsMemoDoesNotRecurse(t *testing.T) {
	r := newRepo(t, map[string]string{".claude/settings.json": statusLine("echo $MEMO_STATUSLINE_NESTED")})
	r.env["MEMO_STATUSLINE_NESTED"] = r.userStatusLine()
	r.equal("none", r.userStatusLine())
}

func TestDisplacedStatusLineKeepsItsEscapes(t *testing.T) {
	settings := statusLine("a && b") // spelled with \u0026
	r := newRepo(t, map[string]string{local: settings})
	r.install(wire.Options{})
	r.replace(local, `"padding": 2`, `"padding": 3`)
	r.uninstall()
	r.equal(strings.Replace(settings, `"padding": 2`, `"padding": 3`, 1), r.read(local))
}
