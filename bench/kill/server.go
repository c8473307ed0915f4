package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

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

func (s *server) start() (err error) {
	if s.binary, err = filepath.Abs(s.binary); err != nil {
		return err
	}
	s.chain = x402test.New(cleaner{server: s}, time.Now)
	s.folder = filepath.Join(s.dir, "database")
	if err := os.Mkdir(s.folder, 0o700); err != nil {
		return err
	}
	if s.db = filepath.Join(s.folder, "gateway.db"); s.postgres {
		if s.cluster, err = postgres.StartIn(s.root, s.folder); err != nil {
			return err
		}
		s.db = s.cluster.URL
	}
	return s.serve()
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
func (s *server) whileDead(do func() error) error {
	if s.killGateway(); s.cluster != nil {
		return s.cluster.Crash(do)
	}
	return do()
}

// serve starts the gateway, on the address that it had before.
func (s *server) serve() error {
	path := filepath.Join(s.dir, "gateway.log")
	log, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	s.gateway = s.operator().memo("gateway", "serve", "--db", s.db, "--listen", cmp.Or(s.address, "127.0.0.1:0"),
		"--pay-to", x402test.Payee, "--network", x402test.NetworkID, "--facilitator", s.chain.URL)
	s.gateway.Stderr = log
	if err := s.gateway.Start(); err != nil {
		return err
	}
	listening := regexp.MustCompile(`http://(127\.0\.0\.1:\d+)\W`)
	var said []byte
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		said, _ = os.ReadFile(path)
		if found := listening.FindSubmatch(said); found != nil {
			s.address = string(found[1])
			return nil
		}
	}
	return fmt.Errorf("the gateway did not start: %s", said)
}

func (s *server) killGateway() {
	if s.gateway != nil && s.gateway.Process != nil {
		_ = s.gateway.Process.Kill()
		_ = s.gateway.Wait()
	}
}

func (s *server) operator() *machine { return &machine{binary: s.binary, home: s.dir, dir: s.dir} }

// join makes a member's machine, with a clone.
func (s *server) join(name string) (*machine, error) {
	var invite struct{ Code string }
	if err := s.operator().decode(&invite, "gateway", "invite", "--db", s.db, "--account", "acme"); err != nil {
		return nil, err
	}
	m, err := s.newMachine(name)
	if err != nil {
		return nil, err
	}
	return m, m.do("init", "--gateway", "http://"+s.address, "--invite", invite.Code, "--name", name)
}

func (s *server) newMachine(name string) (*machine, error) {
	home := filepath.Join(s.dir, name)
	m := &machine{binary: s.binary, home: home, dir: filepath.Join(home, "shop")}
	if err := os.MkdirAll(m.dir, 0o700); err != nil {
		return nil, err
	}
	_, err := process.Output(m.command("sh", "-c", "git init -q && git remote add origin git@example.com:acme/shop.git"))
	return m, err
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

func (m *machine) do(args ...string) error {
	_, err := process.Output(m.memo(args...))
	return err
}

func (m *machine) memo(args ...string) *exec.Cmd { return m.command(m.binary, args...) }

func (m *machine) decode(into any, args ...string) error {
	out, err := process.Output(m.memo(append(args, "--json")...))
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(out), into)
}

// catchUp waits out any Retry-After, and fails if the machine keeps anything back.
func (m *machine) catchUp() (err error) {
	for range 30 {
		var status client.Status
		if err = errors.Join(m.do("outbox", "send"), m.decode(&status, "status")); err == nil && status.Offline == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return cmp.Or(err, errors.New("the gateway does not answer"))
}
