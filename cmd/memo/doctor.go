package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/harness"
	"github.com/memo/memo/harness/wire"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/textfmt"
)

const doctorGatewayLimit = 10 * time.Second

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:        "doctor",
		Usage:       "check the config, key, gateway, graph and wiring, and name each fix",
		Description: "Runs each wired command as it is written. Exits 1 if a check fails; a warning is no failure.",
		Flags:       []cli.Flag{jsonFlag()},
		Action:      runDoctor,
	}
}

// diagnosis has status's fields, some empty where the gateway was not heard.
// A check that is OK and has a fix is a warning.
type diagnosis struct {
	client.Status
	OK     bool           `json:"ok"`
	Checks []wire.Finding `json:"checks"`

	config *home.Config
}

func (d *diagnosis) add(findings ...wire.Finding) {
	for _, f := range findings {
		d.Checks, d.OK = append(d.Checks, f), d.OK && f.OK
	}
}

func (d *diagnosis) pass(name, detail string) {
	d.add(wire.Finding{Name: name, OK: true, Detail: detail})
}

// fail takes the fix from the error, where memo's errors give it after a semicolon.
func (d *diagnosis) fail(name string, err error, fix string) {
	detail := err.Error()
	if i := strings.LastIndex(detail, "; "); i >= 0 {
		detail, fix = detail[:i], detail[i+len("; "):]
	}
	d.add(wire.Finding{Name: name, Detail: detail, Fix: fix})
}

func runDoctor(c *cli.Context) error {
	d := &diagnosis{OK: true}
	d.Include, d.Outbox = []string{}, []client.Queued{}
	if d.checkConfig() && d.checkGateway(c) {
		if clone, err := locateForWiring(c); err == nil {
			d.recall(clone.CommonDir)
			d.add(wire.Check(c.Context, clone)...)
		} else if !errors.Is(err, client.ErrNotRepo) {
			d.fail("wiring", err, "correct that, then run `memo init`")
		}
	}
	if err := report(c, d, d.print); err != nil || d.OK {
		return err
	}
	return errReported
}

// recall fills in what init recorded, where the gateway did not say.
func (d *diagnosis) recall(commonDir string) {
	if clone := d.config.Clones[commonDir]; d.Gateway == "" && os.Getenv("MEMO_GATEWAY_URL") == "" {
		d.Gateway, d.Workspace, d.Repo = clone.Gateway, clone.Workspace, clone.Repo
	}
}

// checkConfig reports whether the other checks can go on.
func (d *diagnosis) checkConfig() bool {
	dir, err := home.Dir(os.Getenv)
	if err == nil {
		d.config, err = home.Load(dir)
	}
	config := d.config
	if err != nil {
		d.fail("config", err, "correct the file, or move it away and run `memo init`")
		return false
	}
	switch info, err := os.Stat(config.Path()); {
	case err != nil:
		d.pass("config", "none yet")
	case info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows":
		d.fail("config", errors.New("it holds keys, and other users can read it"), "run `chmod 600 "+config.Path()+"`")
	default:
		d.pass("config", config.Path())
	}
	if err := harness.CheckSettings(dir, os.Getenv); err != nil {
		d.fail("settings", err, "correct or remove that setting")
	}
	if last, log := harness.LastFailure(dir); last != "" {
		d.add(wire.Finding{Name: "hook log", OK: true, Detail: last, Fix: "if it goes on, read " + log})
	}
	return true
}

// checkGateway reports whether the clone has joined.
func (d *diagnosis) checkGateway(c *cli.Context) bool {
	ctx, cancel := context.WithTimeout(c.Context, doctorGatewayLimit)
	defer cancel()
	memo, err := client.Open(ctx, client.Options{Notice: func(text string) {
		if strings.Contains(text, "run `memo init") {
			d.fail("binding", errors.New(text), "")
		} else {
			warn("%s", text)
		}
	}})
	var status *client.Status
	if err == nil {
		defer func() { _ = memo.Close() }()
		d.Commit = memo.Head()
		status, err = memo.Status(ctx)
	}
	refusal, _ := errors.AsType[*api.Error](err)
	switch {
	case errors.Is(err, client.ErrNotJoined), errors.Is(err, client.ErrNotRepo):
		d.fail("binding", err, "run `memo init`")
		return false
	case errors.Is(err, client.ErrUnsafeRepo):
		d.fail("git", err, "")
		return false
	case errors.Is(err, context.DeadlineExceeded):
		d.fail("gateway", fmt.Errorf("no answer in %v", doctorGatewayLimit), "check the network, and that `memo gateway serve` is running there")
	case refusal != nil && refusal.Code == api.Unauthorized, errors.Is(err, client.ErrNoKey):
		d.fail("key", err, "ask a teammate for `memo invite`, and run `memo init --invite CODE`")
	case refusal != nil && (refusal.Code == api.NoWorkspace || refusal.Code == api.Forbidden):
		d.fail("binding", err, "run `memo init`")
	case err != nil:
		d.fail("gateway", err, "correct that, or run `memo init` to join again")
	default:
		d.checkStatus(status)
	}
	return true
}

func (d *diagnosis) checkStatus(status *client.Status) {
	d.Status = *status
	d.checkOutbox(status.Outbox)
	if status.Offline != nil {
		d.fail("gateway", errors.New(status.Offline.Cause), "try again, or ask its operator")
		return
	}
	d.pass("gateway", describeGateway(status.Gateway))
	d.pass("key", describeMember(status))
	if status.Unsent > 0 {
		d.add(wire.Finding{Name: "copy", Detail: "the gateway was restored, and still lacks " + textfmt.Count(status.Unsent, "change") + " that this machine holds",
			Fix: "run `memo list` with a key that may write, and correct what it says"})
	}
	if status.Current {
		d.pass("binding", describeRepo(status))
	}
	switch {
	case status.Commit == "":
		d.pass("graph", "there is no commit to index yet")
	case status.Graph == nil:
		d.add(wire.Finding{Name: "graph", OK: true, Detail: "it is older than HEAD, so reads parse the difference", Fix: "run `memo sync`"})
	default:
		d.pass("graph", describeGraph(status)+", at HEAD")
	}
}

func (d *diagnosis) print() {
	failures := 0
	for _, f := range d.Checks {
		mark := "ok"
		if !f.OK {
			mark, failures = "FAIL", failures+1
		} else if f.Fix != "" {
			mark = "warn"
		}
		say("%-4s  %s: %s", mark, f.Name, f.Detail)
		if f.Fix != "" {
			say("      fix: %s", f.Fix)
		}
	}
	if failures > 0 {
		say("\n%s failed.", textfmt.Count(failures, "check"))
	}
}

// isDoctorProbe reports whether doctor is only seeing that a wired command starts.
func isDoctorProbe() bool { return os.Getenv("MEMO_DOCTOR") == "1" }

func (d *diagnosis) checkOutbox(all []client.Queued) {
	switch {
	case countRefused(all) > 0:
		d.add(wire.Finding{Name: "outbox", Detail: describeOutbox(all), Fix: "read them with `memo outbox`, then retry or drop each"})
	case len(all) > 0:
		d.add(wire.Finding{Name: "outbox", OK: true, Detail: describeOutbox(all), Fix: "run `memo outbox send` once the gateway is back"})
	}
}
