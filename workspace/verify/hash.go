package verify

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"

	"github.com/memo/memo/workspace"
)

// normalize gives the content that every platform's checkout agrees on.
func normalize(content []byte) []byte {
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	if bytes.IndexByte(content, '\r') < 0 {
		return content
	}
	return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
}

func hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:16])
}

func hashFile(content []byte) string { return hash(normalize(content)) }

func splitLines(content []byte) [][]byte {
	if len(content) == 0 {
		return nil
	}
	return bytes.Split(bytes.TrimSuffix(normalize(content), []byte("\n")), []byte("\n"))
}

func hashLines(lines [][]byte) string { return hash(bytes.Join(lines, []byte("\n"))) }

// findLines returns where the pinned lines start now, counting from 1. Of
// several copies it takes the one nearest to where they were.
func findLines(lines [][]byte, e workspace.Evidence, pin workspace.Pin) (first int, found bool) {
	count := e.Last - e.First + 1
	for i := 0; count <= len(lines)-i; i++ {
		if found && i+1-e.First >= e.First-first {
			break
		}
		if hash(lines[i]) == pin.FirstLineHash && hashLines(lines[i:i+count]) == pin.LinesHash {
			first, found = i+1, true
		}
	}
	return first, found
}

// findFirstLine finds the line that a pinned range began with, if only one is like it.
func findFirstLine(lines [][]byte, pin workspace.Pin) (first int, found bool) {
	for i, line := range lines {
		if hash(line) == pin.FirstLineHash {
			if found {
				return 0, false
			}
			first, found = i+1, true
		}
	}
	return first, found
}
