package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/harness"
	"github.com/memo/memo/harness/wire"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/textfmt"
)

const doctorGatewayLimit = 10 * time.Second

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:        "doctor",
		Usage:       "check the config, key, gateway, graph and wiring, and name each fix",
		Description: "Runs each wired command as it is written. Exits 1 if a check fails; a warning is no failure.",
		Flags:       []cli.Flag{jsonFlag()},
		Action: func(c *cli.Context) error {
			return runDoctor(c.Context, doctorOptions{Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, JSON: c.Bool("json")})
		},
	}
}

// diagnosis has status's fields, some of them empty if the gateway did not answer.
// A check that is OK and has a fix is a warning.
type diagnosis struct {
	client.Status
	OK     bool           `json:"ok"`
	Checks []wire.Finding `json:"checks"`

	opts   doctorOptions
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

// fail prefers the error's own fix to the general one.
func (d *diagnosis) fail(name string, err error, generalFix string) {
	cause, fix := problem.Split(err)
	d.add(wire.Finding{Name: name, Detail: cause, Fix: cmp.Or(fix, generalFix)})
}

type doctorOptions struct {
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	JSON           bool
}

func runDoctor(ctx context.Context, opts doctorOptions) error {
	d := &diagnosis{OK: true, opts: opts}
	d.Include, d.Outbox = []string{}, []client.Queued{}
	if d.checkConfig() && d.checkGateway(ctx) {
		d.checkWiring(ctx)
	}
	if !opts.JSON {
		d.print(printerTo(opts.Stdout))
	} else if err := writeJSON(opts.Stdout, d, "  "); err != nil {
		return err
	}
	if !d.OK {
		return errReported
	}
	return nil
}

func (d *diagnosis) checkWiring(ctx context.Context) {
	clone, err := locateForWiring(ctx, d.opts.Getenv)
	if errors.Is(err, client.ErrNotRepo) {
		return
	} else if err != nil {
		d.fail("wiring", err, "correct that, then run `memo init`")
		return
	}
	if d.Gateway == "" && d.opts.Getenv("MEMO_GATEWAY_URL") == "" { // the gateway did not say
		recorded := d.config.Clones[clone.CommonDir]
		d.Gateway, d.Workspace, d.Repo = recorded.Gateway, recorded.Workspace, recorded.Repo
	}
	d.add(wire.Check(ctx, clone)...)
}

// checkConfig reports whether the other checks can go on.
func (d *diagnosis) checkConfig() bool {
	dir, err := home.Dir(d.opts.Getenv)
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
	if err := harness.CheckSettings(dir, d.opts.Getenv); err != nil {
		d.fail("settings", err, "correct or remove that setting")
	}
	if last, log := harness.LastFailure(dir); last != "" {
		d.add(wire.Finding{Name: "hook log", OK: true, Detail: last, Fix: "if it goes on, read " + log})
	}
	return true
}

// checkGateway reports whether the clone has joined.
func (d *diagnosis) checkGateway(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, doctorGatewayLimit)
	defer cancel()
	memo, err := client.Open(ctx, client.Options{
		Getenv:    d.opts.Getenv,
		Notice:    func(text string) { printerTo(d.opts.Stderr)("memo: %s", text) },
		NeedsInit: func(err error) { d.fail("binding", err, "") },
	})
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
	if count := len(status.Problems); count > 0 {
		d.add(wire.Finding{Name: client.NotesFolder, OK: true, Detail: "it has " + textfmt.Count(count, "problem"), Fix: "mend what `memo status` names"})
	}
	if status.Offline != nil {
		d.fail("gateway", status.Offline.Err, "try again, or ask its operator")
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

func (d *diagnosis) print(say printer) {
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
