package gateway_test

import (
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/protocol"
)

// withoutFlushes runs do on a thread whose every flush the kernel fails. The thread
// ends with it.
func withoutFlushes(t *testing.T, do func()) {
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the call's number
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_FSYNC, Jt: 2},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_FDATASYNC, Jt: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EIO)},
	}
	done := make(chan unix.Errno)
	go func() {
		runtime.LockOSThread()
		_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) // or else the next call fails
		program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
		_, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(program)))
		defer func() { done <- errno }()
		if errno == 0 {
			do()
		}
	}()
	if errno := <-done; errno != 0 {
		t.Skip("the kernel takes no seccomp filter: ", errno)
	}
}

func TestNothingIsAcknowledgedOrSeenUnlessItWasFlushed(t *testing.T) {
	ann := openWorld(t, dbtest.SQLite(t)).member("acme", "ann").in(shop)
	ann.note("flushed")
	backup := dbtest.SQLite(t)
	withoutFlushes(t, func() {
		equal(t, "a note's status", ann.send("POST W/items", batch(item("not flushed"))).Code, http.StatusServiceUnavailable)
		_, err := ann.Invite(t.Context(), "acme", api.NewCode{})
		equal(t, "an invite failed", err != nil, true)
		equal(t, "a backup failed", ann.Backup(t.Context(), backup) != nil, true)
	})
	equal(t, "changes in the feed", len(call[protocol.Changes](ann, "GET W/changes", nil).Changes), 1)
	ann.note("flushed again")
	equal(t, "notes", ann.texts(), []string{"flushed again", "flushed"})
}

func TestAGatewayIsNotReadyWhileItsDiskIsFull(t *testing.T) {
	// The limit on a file's size is the whole process's.
	if os.Getenv("MEMO_TEST_ALONE") == "" {
		alone := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		alone.Env = append(os.Environ(), "MEMO_TEST_ALONE=1")
		if said, err := alone.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, said)
		}
		return
	}
	var usual unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	limit := func(bytes uint64) {
		if err := unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: usual.Max}); err != nil {
			t.Fatal(err)
		}
	}
	ann := openWorld(t, dbtest.SQLite(t)).member("acme", "ann").in(shop)
	ann.note("first")
	logSize := func() uint64 { return uint64(must(os.Stat(ann.db + "-wal"))(t).Size()) }

	limit(logSize())
	mentions(t, ann.refused(api.Unavailable, "GET /readyz", nil), "disk is full")
	limit(usual.Cur)
	ann.do("GET /readyz", nil)

	limit(logSize() + 3*4096) // room for a small probe, and not for a note
	mentions(t, ann.refused(api.Unavailable, "POST W/items", batch(item("refused"))), "disk is full")
	ann.refused(api.Unavailable, "GET /readyz", nil)
	ann.do("GET /healthz", nil)
	equal(t, "a search meanwhile", ann.found("first"), []string{"first"})

	limit(usual.Cur)
	ann.do("GET /readyz", nil)
	ann.note("second")
	equal(t, "notes", ann.texts(), []string{"second", "first"})
}
