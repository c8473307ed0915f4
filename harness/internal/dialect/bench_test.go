package dialect_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/memo/memo/usage"
)

// turn is a response in two rows and a tool's result: about 6.5 KB, of which
// the response is half.
func turn(n int) string {
	const envelope = `{"parentUuid":"00000000-0000-4000-8000-000000000025","isSidechain":false,%s,"uuid":"00000000-0000-4000-8000-000000000027","timestamp":"2026-12-25T10:25:09.461Z","userType":"external","cwd":"/home/user/project","sessionId":"s","version":"2.1.328","gitBranch":"main"}` + "\n"
	code := `\tif err := run(\"step\", args); err != nil {\n\t\treturn err\n\t}\n`
	reply := fmt.Sprintf(`"message":{"id":"msg_%d","type":"message","role":"assistant","model":"claude-opus-4-5","content":[{"type":"text","text":"%s"}],"stop_reason":"tool_use","usage":{"input_tokens":1001,"cache_creation_input_tokens":200,"cache_read_input_tokens":5000,"output_tokens":10,"service_tier":"standard","cache_creation":{"ephemeral_1h_input_tokens":0,"ephemeral_5m_input_tokens":200}}},"requestId":"req_%[1]d","type":"assistant"`, n, strings.Repeat(code, 14))
	result := `"type":"user","message":{"role":"user","content":[{"type":"tool_result","content":"` + strings.Repeat(code, 43) + `"}]}`
	return fmt.Sprintf(envelope+envelope+envelope, reply, reply, result)
}

func longSession(m machine, size int) (s usage.Session, turns int) {
	s = usage.Session{ID: "s", Transcript: filepath.Join(m.home, "projects/p/s.jsonl"), Harness: "claude"}
	for ; size > 0; turns++ {
		text := turn(turns)
		m.write(s.Transcript, text)
		size -= len(text)
	}
	return s, turns
}

func BenchmarkUpdate(b *testing.B) {
	for _, size := range []int{5e3, 200e6} {
		m := newMachine(b)
		s, turns := longSession(m, size)
		m.must(m.Record(s))
		m.must(m.CatchUp())
		b.Run(fmt.Sprintf("%dKB/nothing new", size/1e3), func(b *testing.B) {
			for b.Loop() {
				m.must(m.Update(s))
			}
		})
		b.Run(fmt.Sprintf("%dKB/one line new", size/1e3), func(b *testing.B) {
			for b.Loop() {
				turns++
				m.write(s.Transcript, opus(fmt.Sprint(turns), 10))
				m.must(m.Update(s))
			}
		})
		b.Run(fmt.Sprintf("%dKB/report", size/1e3), func(b *testing.B) {
			for b.Loop() {
				m.must(m.CatchUp())
				m.report()
			}
		})
	}
}

// BenchmarkFirstRead reads 5 MB, which takes two updates. Set CCUSAGE to the
// path of ccusage's native binary to have it read the same file.
func BenchmarkFirstRead(b *testing.B) {
	m := newMachine(b)
	s, turns := longSession(m, 5e6)
	b.Run("memo", func(b *testing.B) {
		for b.Loop() {
			m.must(os.RemoveAll(m.dir))
			m.must(m.Update(s))
			m.must(m.Update(s))
		}
		m.wantOutput(output{"claude-opus-4-5": int64(10 * turns)})
	})
	b.Run("ccusage", func(b *testing.B) {
		if os.Getenv("CCUSAGE") == "" {
			b.Skip("CCUSAGE is not set")
		}
		input := fmt.Sprintf(`{"session_id":"s","transcript_path":%q,"cwd":"/","model":{"id":"claude-opus-4-5","display_name":"Opus"},"workspace":{"current_dir":"/","project_dir":"/"}}`, s.Transcript)
		var cpu time.Duration
		for b.Loop() {
			peer := exec.Command(os.Getenv("CCUSAGE"), "statusline", "--offline", "--no-cache")
			peer.Env = []string{"HOME=" + m.home, "TMPDIR=" + m.home, "CLAUDE_CONFIG_DIR=" + m.home}
			peer.Stdin = strings.NewReader(input)
			if out, err := peer.CombinedOutput(); err != nil {
				b.Fatalf("%v: %s", err, out)
			}
			cpu += peer.ProcessState.UserTime() + peer.ProcessState.SystemTime()
		}
		b.ReportMetric(float64(cpu.Nanoseconds())/float64(b.N), "cpu-ns/op")
	})
}
