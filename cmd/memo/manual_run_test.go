package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/memo/memo/internal/model/modeltest"
	"github.com/memo/memo/internal/x402"
	"github.com/memo/memo/internal/x402/x402test"
)

// A stage is where one page's commands run. Each person has a throwaway HOME and
// a clone of the sample repo, and servers on loopback play the hosts that the
// manual names.
type stage struct {
	t       *testing.T
	dir     string
	env     []string
	places  *strings.Replacer // from the manual's hosts and folders to the stage's
	aliases aliases

	gateway atomic.Pointer[url.URL] // behind the proxy that plays memo.example.com
	stops   []func()
}

// perform runs a page's blocks in order, and stops at the first that is untrue.
func perform(t *testing.T, p page) error {
	s := newStage(t)
	for i, b := range p.blocks {
		if err := s.block(b, !slices.ContainsFunc(p.blocks[:i], block.runs) && !joinsByItself(p)); err != nil {
			return fmt.Errorf("%s:%w", p.name, err)
		}
	}
	return nil
}

// joinsByItself tells the pages that start from a bare clone from those that
// assume `memo init`.
func joinsByItself(p page) bool {
	return slices.ContainsFunc(p.blocks, func(b block) bool {
		return b.runs() && slices.ContainsFunc(b.steps(), func(s step) bool { return s.command == "memo init" || strings.Contains(s.command, "init --gateway") })
	})
}

func newStage(t *testing.T) *stage {
	s := &stage{t: t, dir: t.TempDir(), aliases: aliases{}}
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(s.gateway.Load())
		r.Out.Host = r.In.Host
	}})
	s.stops = append(s.stops, proxy.Close)
	model := modeltest.New(modeltest.Say("Done."))
	chain := x402test.New(t, time.Now)
	_, wallet := chain.NewWallet(10 * x402.Dollar)
	t.Cleanup(func() {
		awaitWorkers(s.dir)
		s.stopServers()
		model.Close()
	})
	s.places = strings.NewReplacer(
		"https://memo.example.com", proxy.URL,
		"https://facilitator.example.com", chain.URL,
		"https://node.example.com", chain.URL+"/rpc",
		"http://localhost:11434", model.URL,
		"/var/lib/memo", s.dir,
		"/var/backups", t.TempDir(),
	)
	s.env = []string{
		"PATH=" + searchPath(t), "GIT_CONFIG_NOSYSTEM=1", "MEMO_GATEWAY_LISTEN=127.0.0.1:0",
		"ANTHROPIC_BASE_URL=" + model.URL, "ANTHROPIC_API_KEY=" + modeltest.Key,
		"YOUR_ADDRESS=" + x402test.Payee, "WALLET=" + wallet,
	}
	s.makeOrigin()
	return s
}

func (s *stage) makeOrigin() {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "manual", "shop.txtar"))
	s.must(err)
	s.must(txtar.Write(archive, filepath.Join(s.dir, "branches")))
	s.prepare("Origin", `git init -q origin && cd origin &&
		git --work-tree=../branches/main add . && git commit -qm Start &&
		for branch in $(ls ../branches | grep -vx main); do
			git symbolic-ref HEAD refs/heads/$branch && git reset -q main &&
			git --work-tree=../branches/$branch add --ignore-removal . && git commit -qm $branch || exit
		done && git symbolic-ref HEAD refs/heads/main`)
}

func (s *stage) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *stage) home(name string) string { return filepath.Join(s.dir, "home", name) }

// prepare makes a person's HOME, and runs a script as them in the stage's folder.
func (s *stage) prepare(name, script string) {
	s.must(become(func(string, string) {}, s.dir, name))
	if out, err := s.shell(name, script).CombinedOutput(); err != nil {
		s.t.Fatalf("%v\n%s", err, out)
	}
}

// shell runs a script where the person's last one left off, with its variables.
func (s *stage) shell(name, script string) *exec.Cmd {
	const resume = `if [ -f ~/.shell ]; then . ~/.shell; cd "$here"; fi; set -a
		trap 'status=$?; here=$PWD; export -p >~/.shell; exit $status' EXIT`
	cmd := exec.Command("sh", "-c", resume+"\n"+script)
	cmd.Dir, cmd.Env = s.dir, append([]string{"HOME=" + s.home(name)}, s.env...)
	return cmd
}

func (s *stage) block(b block, join bool) error {
	name := cmp.Or(b.directives["as"], "Ann")
	if _, err := os.Stat(s.home(name)); err != nil {
		s.prepare(name, `git clone -q origin ~/shop && cd ~/shop && git fetch -qu origin 'refs/heads/*:refs/heads/*' &&
			git remote set-url origin git@github.com:acme/shop.git`)
	}
	if path, ok := b.directives["file"]; ok {
		path = filepath.Join(s.home(name), "shop", strings.Replace(path, "~", "..", 1))
		s.must(os.MkdirAll(filepath.Dir(path), 0o700))
		s.must(os.WriteFile(path, []byte(strings.Join(b.lines, "\n")+"\n"), 0o600))
	}
	if _, ok := b.directives["stop the gateway"]; ok {
		s.stopServers()
	}
	if !b.runs() {
		return nil
	}
	if join {
		s.prepare(name, "memo init")
	}
	if setup, ok := b.directives["setup"]; ok {
		if err := s.step(name, step{line: b.line, command: setup}, false); err != nil {
			return err
		}
	}
	for _, st := range b.steps() {
		if err := s.step(name, st, b.language == "console"); err != nil {
			return err
		}
	}
	return nil
}

var (
	anyURL         = regexp.MustCompile(`\w+://[^\s"']+`)
	expectedStatus = regexp.MustCompile(`# exits (\d)$`)
)

func (s *stage) step(name string, st step, compare bool) error {
	fail := func(format string, args ...any) error {
		return fmt.Errorf("%d: %s\n%s", st.line, st.command, fmt.Sprintf(format, args...))
	}
	command := s.places.Replace(s.aliases.resolve(st.command))
	for _, address := range anyURL.FindAllString(command, -1) {
		if strings.Contains(st.command, address) {
			return fail("nothing here plays %s", address)
		}
	}
	var output string
	var status, want int
	if server, ok := strings.CutSuffix(command, "&"); ok || strings.HasPrefix(command, "memo ui") {
		output, status = s.serve(name, server)
	} else {
		cmd := s.shell(name, command)
		out, _ := cmd.CombinedOutput()
		output, status = string(out), cmd.ProcessState.ExitCode()
	}
	if m := expectedStatus.FindStringSubmatch(command); m != nil {
		want, _ = strconv.Atoi(m[1])
	}
	if status != want {
		return fail("exited %d, after printing:\n%s", status, output)
	}
	shown := strings.Split(s.places.Replace(strings.Join(st.shown, "\n")), "\n")
	if compare && !s.aliases.match(shown[:len(st.shown)], output) {
		return fail("printed:\n%s\nbut the page shows:\n%s", output, strings.Join(st.shown, "\n"))
	}
	return nil
}

// serve starts a server, and returns what it printed up to its address.
func (s *stage) serve(name, command string) (output string, status int) {
	cmd := s.shell(name, "exec "+command)
	pipe, err := cmd.StdoutPipe()
	s.must(err)
	cmd.Stderr = cmd.Stdout
	s.must(cmd.Start())
	for lines := bufio.NewScanner(pipe); lines.Scan(); {
		output += lines.Text() + "\n"
		if address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(lines.Text()); address != "" {
			if strings.HasPrefix(command, "memo gateway") {
				s.gateway.Store(&url.URL{Scheme: "http", Host: strings.TrimPrefix(address, "http://")})
			}
			go func() { _, _ = io.Copy(io.Discard, pipe) }() // a full pipe would stall it
			s.stops = append(s.stops, sync.OnceFunc(func() {
				_ = cmd.Process.Signal(os.Interrupt)
				_ = cmd.Wait()
			}))
			return output, 0
		}
	}
	_ = cmd.Wait()
	return output, cmp.Or(cmd.ProcessState.ExitCode(), -1)
}

func (s *stage) stopServers() {
	for _, stop := range s.stops {
		stop()
	}
}
