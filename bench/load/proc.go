package main

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
)

// cpuTimes returns the time used so far by each of the servers, and by each of
// the PostgreSQL processes that serve this run.
func (b *bench) cpuTimes(servers []*process.Server) map[int]time.Duration {
	db := must.Get(sql.Open("pgx", b.postgres))
	defer db.Close()
	pids := must.Column[int](db, `SELECT pid FROM pg_stat_activity WHERE application_name = $1 AND host(client_addr) IN ('127.0.0.1', '::1')`, filepath.Base(b.dir))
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
	return times
}

// peakMemory is a running server's, in bytes.
func peakMemory(s *process.Server) int64 {
	status := must.Get(os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid)))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int64
	must.Get(fmt.Sscan(rest, &kilobytes))
	return kilobytes << 10
}
