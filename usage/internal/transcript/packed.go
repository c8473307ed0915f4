package transcript

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/klauspost/compress/zstd"
)

const (
	// packedSuffix is what Codex adds to a rollout that it packs after an idle week.
	// It unpacks the rollout again to resume it.
	packedSuffix = ".zst"
	// maxWindow bounds the memory for unpacking, as the zstd command does.
	maxWindow = 128 << 20
)

// Stat describes a transcript, or its packed form if there is only that.
func Stat(path string) (os.FileInfo, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return os.Stat(path + packedSuffix)
	}
	return info, err
}

// readPacked reads the whole file, since a packed one cannot be entered midway.
// With less than All it reads nothing.
func (c *Cursor) readPacked(file *os.File, info os.FileInfo, budget int64, visit func(line []byte)) (int64, error) {
	if budget != All {
		return 0, nil
	}
	text, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return 0, err
	}
	defer text.Close()
	*c = Cursor{Reader: readerVersion}
	n, err := c.scan(text, All, All, visit)
	if err != nil {
		return n, fmt.Errorf("%s is counted only as far as it unpacks: %w", file.Name(), err)
	}
	c.Size, c.Modified = info.Size(), info.ModTime().UnixNano()
	return n, nil
}
