package transcript

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
)

const (
	chunkSize = 128 << 10
	// maxLine is far above any response of a model. A longer line is a tool's
	// output or an image, and is passed over without being held in memory.
	maxLine = 32 << 20
	// markSize is how much of each end of the part already read is compared to
	// tell a file that grew from one that was replaced.
	markSize = 1 << 10
)

// All is the budget that reads a file to its end.
const All = math.MaxInt64

// readerVersion rises when the same lines come to give other entries, so that
// every transcript that is still there is read again.
const readerVersion = 2

// A Format passes emit the entries in a line.
type Format func(line []byte, c *Cursor, emit func(Entry))

// A Cursor is how far a file has been read. The zero value is its start.
type Cursor struct {
	Reader   int    `json:"reader,omitempty"` // its version
	Offset   int64  `json:"offset"`
	Mark     string `json:"mark,omitempty"`
	Skipping bool   `json:"skipping,omitempty"` // Offset is inside an overlong line
	// Size and Modified describe the file as it was when last read to its end.
	Size     int64 `json:"size,omitempty"`
	Modified int64 `json:"modified,omitempty"` // Unix nanoseconds

	Last response `json:"last,omitzero"`
	codexState
}

// Current reports whether the file has stayed as it was when last read.
func (c *Cursor) Current(file os.FileInfo) bool {
	return c.Size == file.Size() && c.Modified == file.ModTime().UnixNano()
}

// Read passes emit the entries after the cursor, moves it, and returns how many
// bytes it read. It stops at the first line end past budget bytes. A file that
// was truncated or replaced is read from its start, and a last line that has no
// end yet is read again next time, so an entry may be emitted more than once.
func (c *Cursor) Read(path string, format Format, budget int64, emit func(Entry)) (int64, error) {
	info, err := Stat(path)
	if err != nil || c.Current(info) && c.Reader == readerVersion {
		return 0, err
	}
	if !info.Mode().IsRegular() { // opening a pipe would block
		return 0, fmt.Errorf("transcript %s is not a regular file", path)
	}
	file, err := os.Open(filepath.Join(filepath.Dir(path), info.Name()))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	visit := func(line []byte) { format(bytes.TrimPrefix(line, []byte("\ufeff")), c, emit) }
	if strings.HasSuffix(info.Name(), packedSuffix) {
		return c.readPacked(file, info, budget, visit)
	}
	if c.Reader != readerVersion || c.Offset > info.Size() || c.Mark != mark(file, c.Offset) {
		*c = Cursor{Reader: readerVersion}
	}
	start := c.Offset
	n, err := c.scan(io.NewSectionReader(file, start, info.Size()-start), info.Size()-start, budget, visit)
	c.Mark, c.Size, c.Modified = mark(file, c.Offset), 0, 0
	if start+n == info.Size() {
		c.Size, c.Modified = info.Size(), info.ModTime().UnixNano()
	}
	return n, err
}

// scan visits the lines of r, which has at most size bytes.
func (c *Cursor) scan(r io.Reader, size, budget int64, visit func(line []byte)) (read int64, err error) {
	start := c.Offset
	buf := make([]byte, 0, min(chunkSize-1, size)+1)
	for c.Offset-start < budget {
		if len(buf) == cap(buf) {
			buf = append(make([]byte, 0, 2*len(buf)), buf...)
		}
		n, err := r.Read(buf[len(buf):cap(buf)])
		read += int64(n)
		buf = append(buf[:0], c.lines(buf[:len(buf)+n], visit)...)
		if read == size || errors.Is(err, io.EOF) {
			visit(buf)
			break
		}
		if err != nil {
			return read, err
		}
	}
	return read, nil
}

// lines visits the whole lines in data and returns what is left.
func (c *Cursor) lines(data []byte, visit func(line []byte)) []byte {
	for {
		line, rest, whole := bytes.Cut(data, []byte{'\n'})
		if !whole {
			break
		}
		if !c.Skipping {
			visit(line)
		}
		c.Offset, c.Skipping, data = c.Offset+int64(len(line))+1, false, rest
	}
	if c.Skipping || len(data) >= maxLine {
		c.Offset, c.Skipping = c.Offset+int64(len(data)), true
		return nil
	}
	return data
}

// mark hashes both ends of the file's first offset bytes.
func mark(file io.ReaderAt, offset int64) string {
	n := min(offset, markSize)
	ends := make([]byte, 2*n)
	// A short read gives another hash, which is the right answer.
	_, _ = file.ReadAt(ends[:n], 0)
	_, _ = file.ReadAt(ends[n:], offset-n)
	return hash(ends)
}
