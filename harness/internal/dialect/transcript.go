package dialect

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/memo/memo/internal/textfile"
	"github.com/memo/memo/usage"
)

const (
	// counterVersion rises when the same rows come to give other entries or another
	// state, so that every transcript that is still there is read again.
	counterVersion = 3

	chunkSize = 128 << 10
	// maxLine is far above any response of a model. A longer line is a tool's output
	// or an image, and is skipped without being held in memory.
	maxLine = 32 << 20
	// markSize is how much of each end of the part already read is hashed, to tell a
	// file that grew from one that was replaced.
	markSize = 1 << 10

	// packedSuffix ends the name of a transcript that its harness has compressed.
	packedSuffix = ".zst"
	// maxWindow bounds the memory for unpacking, as the zstd command does.
	maxWindow = 128 << 20
)

// transcripts describes a harness's logs of its sessions, which are JSON lines. It is
// a [usage.Source], and [Dialect.Turns] reads the conversation from the same rows.
type transcripts struct {
	turns      func(row object) []Turn
	newCounter func() counter
	// subagents lists the transcripts of a session's subagents. It may be nil.
	subagents func(transcript string) []string
	// subagentTurns reads one of those, if turns does not.
	subagentTurns func(row object) []Turn
	// find lists the sessions on this machine. It may be nil.
	find    func(getenv func(string) string) []usage.Session
	replays bool // see [usage.Source]
	own     bool // memo's hooks write them
}

// A counter finds the token counts in one file's rows, which it is given in order.
// Between reads it is kept in the cursor, as JSON.
type counter interface {
	count(line []byte, c *usage.Cursor, emit func(usage.Entry))
}

func (t *transcripts) Replays() bool { return t.replays }

func (t *transcripts) Subagents(transcript string) []string {
	if t.subagents == nil {
		return nil
	}
	return t.subagents(transcript)
}

// Stat falls back on the transcript's packed form.
func (*transcripts) Stat(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return os.Stat(path + packedSuffix)
	}
	return info, err
}

func (t *transcripts) Read(path string, c *usage.Cursor, budget int64, emit func(usage.Entry)) (read int64, err error) {
	info, err := t.Stat(path)
	if err != nil || c.Current(info) && c.Reader == counterVersion {
		return 0, err
	}
	if !info.Mode().IsRegular() { // opening a pipe would block
		return 0, fmt.Errorf("transcript %s is not a regular file", path)
	}
	// A packed file cannot be entered midway, so it is read whole or not at all.
	packed := strings.HasSuffix(info.Name(), packedSuffix)
	if packed && budget != usage.All {
		return 0, nil
	}
	file, err := os.Open(filepath.Join(filepath.Dir(path), info.Name()))
	if err != nil {
		return 0, err
	}
	defer file.Close()

	if packed || c.Reader != counterVersion || c.Offset > info.Size() || c.Mark != mark(file, c.Offset) {
		*c = usage.Cursor{Reader: counterVersion}
	}
	state := t.newCounter()
	_ = json.Unmarshal(c.State, state) // there is none at the start
	visit := func(line []byte, _ int64) { state.count(line, c, emit) }
	left := info.Size() - c.Offset
	if packed {
		read, err = scanPacked(file, c, visit)
	} else {
		read, err = scanLines(io.NewSectionReader(file, c.Offset, left), left, budget, c, visit)
		c.Mark = mark(file, c.Offset)
	}
	c.State, _ = json.Marshal(state) // a counter has only plain fields
	c.Size, c.Modified = 0, 0
	if err == nil && (packed || read == left) {
		c.Size, c.Modified = info.Size(), info.ModTime().UnixNano()
	}
	return read, err
}

// mark hashes both ends of the file's first offset bytes.
func mark(file io.ReaderAt, offset int64) string {
	n := min(offset, markSize)
	ends := make([]byte, 2*n)
	// A short read gives another hash, which is the right answer.
	_, _ = file.ReadAt(ends[:n], 0)
	_, _ = file.ReadAt(ends[n:], offset-n)
	return hash(string(ends))
}

func scanPacked(file *os.File, c *usage.Cursor, visit func(line []byte, end int64)) (read int64, err error) {
	unpacked, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return 0, err
	}
	defer unpacked.Close()
	if read, err = scanLines(unpacked, usage.All, usage.All, c, visit); err != nil {
		err = fmt.Errorf("%s is counted only as far as it unpacks: %w", file.Name(), err)
	}
	return read, err
}

// scanLines visits each line of r, which has at most size bytes, with the offset at
// which the line ends. It stops at the first line end past budget bytes. The cursor
// does not move past a last line without a line break, as more of it may come.
func scanLines(r io.Reader, size, budget int64, c *usage.Cursor, visit func(line []byte, end int64)) (read int64, err error) {
	start := c.Offset
	buf := make([]byte, 0, min(chunkSize-1, size)+1)
	for c.Offset-start < budget {
		if len(buf) == cap(buf) {
			buf = append(make([]byte, 0, 2*len(buf)), buf...)
		}
		n, err := r.Read(buf[len(buf):cap(buf)])
		read += int64(n)
		data := buf[:len(buf)+n]
		atEnd := read == size || errors.Is(err, io.EOF)
		buf = buf[:0]
		for line := range bytes.Lines(data) {
			end, whole := c.Offset+int64(len(line)), line[len(line)-1] == '\n'
			overlong := c.Skipping || !whole && len(line) >= maxLine
			if !overlong && (whole || atEnd) {
				_, row := textfile.CutMark(line)
				visit(row, end)
			}
			if whole || overlong {
				c.Offset, c.Skipping = end, !whole
			} else {
				buf = append(buf, line...)
			}
		}
		if atEnd {
			break
		}
		if err != nil {
			return read, err
		}
	}
	return read, nil
}

// readTail returns up to size bytes from a transcript's end, or as many as can be read.
func readTail(path string, size int64) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // opening a pipe would block
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	tail := make([]byte, min(size, info.Size()))
	n, _ := file.ReadAt(tail, info.Size()-int64(len(tail)))
	return tail[:n]
}

// findTranscripts lists those under dir whose names start with prefix. A packed one
// is listed by its plain name.
func findTranscripts(dir, prefix string) (paths []string) {
	// The trailing separator makes the walk follow dir if it is a link.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, file fs.DirEntry, err error) error {
		path = strings.TrimSuffix(path, packedSuffix)
		if err == nil && strings.HasPrefix(file.Name(), prefix) && strings.HasSuffix(path, ".jsonl") {
			paths = append(paths, path)
		}
		return nil // a folder that is absent or unreadable holds nothing to count
	})
	return slices.Compact(paths)
}
