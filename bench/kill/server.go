package main

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/postgres"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/x402/x402test"
)

// server is the gateway's process and its database.
type server struct {
	*trial
	db, address string
	folder      string // of the database's files
	cluster     *postgres.Cluster
	gateway     *exec.Cmd
	chain       *x402test.Network
	closeChain  func()
}

func (s *server) start() {
	s.chain = x402test.New(cleaner{server: s}, time.Now)
	s.folder = filepath.Join(s.dir, "database")
	must.Do(os.Mkdir(s.folder, 0o700))
	s.db = filepath.Join(s.folder, "gateway.db")
	if s.postgres {
		s.cluster = postgres.Start(s.root, s.folder)
		s.db = s.cluster.URL
	}
	s.serve()
}

// cleaner is as much of a test as the facilitator's stand-in needs.
type cleaner struct {
	testing.TB
	server *server
}

func (c cleaner) Cleanup(do func()) { c.server.closeChain = do }

func (s *server) stop() {
	if s.killGateway(); s.cluster != nil {
		s.cluster.Remove()
	}
	if s.closeChain != nil {
		s.closeChain()
	}
}

// whileDead kills the gateway and the database, calls do, and starts the database again.
func (s *server) whileDead(do func()) {
	s.killGateway()
	if s.cluster != nil {
		s.cluster.Crash(do)
	} else {
		do()
	}
}

// serve starts the gateway, on the address that it had before.
func (s *server) serve() {
	path := filepath.Join(s.dir, "gateway.log")
	log := must.Get(os.Create(path))
	defer func() { _ = log.Close() }()
	s.gateway = s.operator().memo("gateway", "serve", "--db", s.db, "--listen", cmp.Or(s.address, "127.0.0.1:0"),
		"--pay-to", x402test.Payee, "--network", x402test.NetworkID, "--facilitator", s.chain.URL)
	s.gateway.Stderr = log
	must.Do(s.gateway.Start())
	listening := regexp.MustCompile(`http://(127\.0\.0\.1:\d+)\W`)
	for start := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		said, _ := os.ReadFile(path)
		if found := listening.FindSubmatch(said); found != nil {
			s.address = string(found[1])
			return
		}
		must.Hold(time.Since(start) < time.Minute, "the gateway did not start: %s", said)
	}
}

func (s *server) killGateway() {
	if s.gateway != nil && s.gateway.Process != nil {
		_ = s.gateway.Process.Kill()
		_ = s.gateway.Wait()
	}
}

func (s *server) operator() *machine { return &machine{binary: s.binary, home: s.dir, dir: s.dir} }

// join makes a member's machine, with a clone.
func (s *server) join(name string) *machine {
	var invite struct{ Code string }
	s.operator().decode(&invite, "gateway", "invite", "--db", s.db, "--account", "acme")
	m := s.newMachine(name)
	m.do("init", "--gateway", "http://"+s.address, "--invite", invite.Code, "--name", name)
	return m
}

func (s *server) newMachine(name string) *machine {
	home := filepath.Join(s.dir, name)
	m := &machine{binary: s.binary, home: home, dir: filepath.Join(home, "shop")}
	must.Do(os.MkdirAll(m.dir, 0o700))
	must.Get(process.Output(m.command("sh", "-c", "git init -q && git remote add origin git@example.com:acme/shop.git")))
	return m
}

// machine is a HOME, with nothing of the real one's environment but its PATH.
type machine struct {
	binary, home, dir string
	env               []string
}

func (m *machine) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = m.dir, append([]string{"HOME=" + m.home, "PATH=" + os.Getenv("PATH")}, m.env...)
	return cmd
}

func (m *machine) do(args ...string) string { return must.Get(process.Output(m.memo(args...))) }

func (m *machine) memo(args ...string) *exec.Cmd { return m.command(m.binary, args...) }

func (m *machine) decode(into any, args ...string) {
	must.Do(json.Unmarshal([]byte(m.do(append(args, "--json")...)), into))
}

func (m *machine) status() (status client.Status) {
	m.decode(&status, "status")
	return status
}

// catchUp waits out any Retry-After, and fails if the machine keeps anything back.
func (m *machine) catchUp() {
	for tries := 1; ; tries++ {
		err := must.Try(func() {
			m.do("outbox", "send")
			must.Hold(m.status().Offline == nil, "the gateway does not answer")
		})
		if err == nil {
			return
		}
		must.Hold(tries < 30, "%w", err)
		time.Sleep(time.Second)
	}
}
