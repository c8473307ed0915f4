package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/memo/memo/bench/internal/postgres"
	"github.com/memo/memo/bench/internal/process"
)

// server is the gateway's process and its database.
type server struct {
	*trial
	db, address string
	cluster     *postgres.Cluster
	gateway     *exec.Cmd
}

func (s *server) start() (err error) {
	if s.binary, err = filepath.Abs(s.binary); err != nil {
		return err
	}
	if s.db = filepath.Join(s.dir, "gateway.db"); s.postgres {
		if s.cluster, err = postgres.Start(s.root); err != nil {
			return err
		}
		s.db = s.cluster.URL
	}
	return s.serve()
}

func (s *server) stop() {
	if s.killGateway(); s.cluster != nil {
		s.cluster.Remove()
	}
}

// serve starts the gateway, on the address that it had before.
func (s *server) serve() error {
	path := filepath.Join(s.dir, "gateway.log")
	log, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	s.gateway = s.operator().memo("gateway", "serve", "--db", s.db, "--listen", cmp.Or(s.address, "127.0.0.1:0"))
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

func (s *server) operator() *machine { return &machine{s.binary, s.dir, s.dir} }

// join makes a member's machine, with a clone.
func (s *server) join(number int) (*machine, error) {
	home := filepath.Join(s.dir, fmt.Sprint("machine", number))
	m := &machine{s.binary, home, filepath.Join(home, "shop")}
	var invite struct{ Code string }
	if err := s.operator().decode(&invite, "gateway", "invite", "--db", s.db, "--account", "acme"); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(m.dir, 0o700); err != nil {
		return nil, err
	}
	for _, cmd := range []*exec.Cmd{
		m.command("git", "init", "-q"),
		m.command("git", "remote", "add", "origin", "git@example.com:acme/shop.git"),
		m.memo("init", "--gateway", "http://"+s.address, "--invite", invite.Code, "--name", filepath.Base(home)),
	} {
		if _, err := process.Output(cmd); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// machine is a HOME, with nothing of the real one's environment but its PATH.
type machine struct{ binary, home, dir string }

func (m *machine) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = m.dir, []string{"HOME=" + m.home, "PATH=" + os.Getenv("PATH")}
	return cmd
}

func (m *machine) memo(args ...string) *exec.Cmd { return m.command(m.binary, args...) }

func (m *machine) decode(into any, args ...string) error {
	out, err := process.Output(m.memo(append(args, "--json")...))
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(out), into)
}

// drain waits out any Retry-After, and fails if the outbox keeps anything.
func (m *machine) drain() (err error) {
	for range 30 {
		if _, err = process.Output(m.memo("outbox", "send")); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}
