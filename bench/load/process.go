package main

import (
	"bufio"
	"context"
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A server is a gateway or the bare handler, in a process of its own.
type server struct {
	*exec.Cmd
	url string
}

func (b *bench) start(program string, args ...string) (*server, error) {
	s := &server{Cmd: exec.Command(program, args...)}
	s.Env = []string{"HOME=" + b.dir}
	stderr, err := s.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := s.Start(); err != nil {
		return nil, err
	}
	log := bufio.NewReader(stderr)
	line, _ := log.ReadString('\n') // what there is says why it ended
	go func() { _, _ = io.Copy(io.Discard, log) }()
	_, address, found := strings.Cut(strings.TrimSpace(line), " at http://")
	if !found {
		s.stop()
		return nil, fmt.Errorf("%s did not start: %s", program, line)
	}
	s.url = "http://" + address
	return s, nil
}

func (s *server) stop() {
	_ = s.Process.Signal(os.Interrupt) // it may have ended
	_ = s.Wait()
}

// cpuTimes returns the time used so far by each of the servers, and by each of
// the PostgreSQL processes that serve this run.
func (b *bench) cpuTimes(ctx context.Context, servers []*server) (map[int]time.Duration, error) {
	pids, err := b.backends(ctx)
	for _, s := range servers {
		pids = append(pids, s.Process.Pid)
	}
	times := map[int]time.Duration{}
	for _, pid := range pids {
		const tick, userField, systemField = 10 * time.Millisecond, 11, 12
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // a backend may have gone
		if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > systemField {
			user, _ := strconv.Atoi(fields[userField])
			system, _ := strconv.Atoi(fields[systemField])
			times[pid] = time.Duration(user+system) * tick
		}
	}
	return times, err
}

func (b *bench) backends(ctx context.Context) (pids []int, err error) {
	if b.postgres == "" {
		return nil, nil
	}
	db, err := sql.Open("pgx", b.postgres)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, `SELECT pid FROM pg_stat_activity WHERE application_name = $1 AND host(client_addr) IN ('127.0.0.1', '::1')`, filepath.Base(b.dir))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		pids = append(pids, 0)
		if err := rows.Scan(&pids[len(pids)-1]); err != nil {
			return nil, err
		}
	}
	return pids, rows.Err()
}

// peakMemory is in the form "123 MB", or empty where it cannot be told.
func (s *server) peakMemory() string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int
	if _, err := fmt.Sscan(rest, &kilobytes); err != nil {
		return ""
	}
	return fmt.Sprint(kilobytes/1024, " MB")
}
