package client_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

// A note is served for as long as its evidence holds in the reader's files.
func Example() {
	ctx := context.Background()
	options, remove := scratchRepo()
	defer remove()

	memo := must(client.Open(ctx, options))
	defer memo.Close()

	note := must(memo.Note(ctx, client.Note{Text: "Totals are in cents.", Evidence: []string{"cart.ts#total"}}))
	fmt.Println(note.State)

	lens := must(memo.Context(ctx, "show totals in euros", 0))
	fmt.Println(lens.Items[0].Text) // lens.Text is what goes into a prompt

	write(options.Dir, "cart.ts", "export function total(cents: number) { return cents / 100 }\n")
	fmt.Println(must(memo.Get(ctx, note.ID)).State)
	// Output:
	// verified
	// Totals are in cents.
	// stale
}

// False evidence is an answer for the writer, not an error.
func ExampleClient_Note() {
	options, remove := scratchRepo()
	defer remove()
	memo := must(client.Open(context.Background(), options))
	defer memo.Close()

	for _, evidence := range [][]string{{"cart.ts#total"}, {"cart.ts#discount"}, nil} {
		note := must(memo.Note(context.Background(), client.Note{
			Text: fmt.Sprint("A claim that rests on ", evidence), Type: workspace.Gotcha, Evidence: evidence,
		}))
		fmt.Println(note.State)
	}
	// Output:
	// verified
	// rejected
	// pending
}

// One Client serves any number of agents at once.
func ExampleClient_As() {
	ctx := context.Background()
	options, remove := scratchRepo()
	defer remove()
	memo := must(client.Open(ctx, options))
	defer memo.Close()

	var agents sync.WaitGroup
	for name, text := range map[string]string{"auditor": "Totals are never rounded.", "tester": "Nothing tests an empty cart."} {
		agents.Go(func() {
			agent := memo.As(client.Agent{Name: name, Session: "nightly-" + name, Unattended: true})
			must(agent.Note(ctx, client.Note{Text: text, Evidence: []string{"cart.ts#total"}}))
		})
	}
	agents.Wait()

	for _, found := range must(memo.Search(ctx, "rounding", client.Selection{})) {
		fmt.Printf("%s: %s\n", found.Agent, found.Text)
	}
	// Output: auditor: Totals are never rounded.
}

func ExampleClient_Retrieve() {
	options, remove := scratchRepo()
	defer remove()
	memo := must(client.Open(context.Background(), options))
	defer memo.Close()

	found := must(memo.Retrieve(context.Background(), "total", 500))
	fmt.Println(found.Symbols[0].Path, found.Symbols[0].Name)
	fmt.Println(strings.Contains(found.Text, "return cents"))
	// Output:
	// cart.ts total
	// true
}

// A program that runs outside the repo pins the workspace. With MEMO_GATEWAY_URL
// and MEMO_API_KEY as well, it needs nothing from this machine's `memo init`.
func ExampleOpen_pinned() {
	ctx := context.Background()
	options, remove := scratchRepo()
	defer remove()
	inRepo := must(client.Open(ctx, options))
	defer inRepo.Close()
	must(inRepo.Note(ctx, client.Note{Text: "Totals are in cents."}))
	status := must(inRepo.Status(ctx))

	env := map[string]string{"MEMO_HOME": options.Getenv("MEMO_HOME"), "MEMO_WORKSPACE_ID": status.Workspace, "MEMO_REPO_REF": status.Repo}
	memo := must(client.Open(ctx, client.Options{Dir: env["MEMO_HOME"], Getenv: func(name string) string { return env[name] }}))
	defer memo.Close()
	fmt.Println(must(memo.List(ctx, client.Selection{}))[0].Text)
	// Output: Totals are in cents.
}

func Example_errors() {
	options, remove := scratchRepo()
	defer remove()
	memo := must(client.Open(context.Background(), options))
	defer memo.Close()

	_, err := memo.Get(context.Background(), "0123abcd")
	fmt.Println(errors.Is(err, client.ErrNotFound), err)
	// Output: true there is no note 0123abcd; search for it to get its id
}

// scratchRepo makes a clone with one file and joins it, as `memo init` would.
func scratchRepo() (options client.Options, remove func()) {
	dir := must(os.MkdirTemp("", "memo-example"))
	env := map[string]string{"MEMO_HOME": filepath.Join(dir, "memo")}
	options = client.Options{Dir: filepath.Join(dir, "shop"), Getenv: func(name string) string { return env[name] }}
	git := func(args ...string) {
		command := exec.Command("git", append([]string{"-c", "user.name=Ann", "-c", "user.email=ann@example.com"}, args...)...)
		command.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
		must(command.Output())
	}
	git("init", options.Dir)
	write(options.Dir, "cart.ts", "export function total(cents: number) { return cents }\n")
	git("-C", options.Dir, "add", ".")
	git("-C", options.Dir, "commit", "-m", "Start")
	git("-C", options.Dir, "remote", "add", "origin", "https://example.com/acme/shop")
	_ = must(client.Init(context.Background(), options, client.Joining{})).Close()
	return options, func() { _ = os.RemoveAll(dir) }
}

func write(dir, name, content string) {
	must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
