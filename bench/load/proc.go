package main

import (
	"context"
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
func (b *bench) cpuTimes(ctx context.Context, servers []*process.Server) (map[int]time.Duration, error) {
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

// peakMemory is a running server's, in bytes.
func peakMemory(s *process.Server) int64 {
	status := must.Get(os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid)))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int64
	must.Get(fmt.Sscan(rest, &kilobytes))
	return kilobytes << 10
}
