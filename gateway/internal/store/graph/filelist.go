package graph

import (
	"encoding/binary"
	"errors"
)

const fileListVersion = 1

var errFileList = errors.New("a stored snapshot is damaged, or was written by a newer memo")

// fileEntry is one path of a stored snapshot.
type fileEntry struct {
	path   string
	dataID int64
}

// encodeFiles writes sorted entries after a version byte. Each is three varints
// (the bytes shared with the path before, the bytes that follow, the fact) and
// then those bytes.
func encodeFiles(entries []fileEntry) []byte {
	out := []byte{fileListVersion}
	previous := ""
	for _, e := range entries {
		shared := 0
		for shared < min(len(previous), len(e.path)) && previous[shared] == e.path[shared] {
			shared++
		}
		out = binary.AppendUvarint(out, uint64(shared))
		out = binary.AppendUvarint(out, uint64(len(e.path)-shared))
		out = binary.AppendUvarint(out, uint64(e.dataID))
		out = append(out, e.path[shared:]...)
		previous = e.path
	}
	return out
}

func decodeFiles(data []byte) ([]fileEntry, error) {
	if len(data) == 0 || data[0] != fileListVersion {
		return nil, errFileList
	}
	var entries []fileEntry
	previous := ""
	for data = data[1:]; len(data) > 0; {
		var numbers [3]uint64
		for i := range numbers {
			value, size := binary.Uvarint(data)
			if size <= 0 {
				return nil, errFileList
			}
			numbers[i], data = value, data[size:]
		}
		shared, rest, dataID := numbers[0], numbers[1], numbers[2]
		if shared > uint64(len(previous)) || rest > uint64(len(data)) {
			return nil, errFileList
		}
		previous, data = previous[:shared]+string(data[:rest]), data[rest:]
		entries = append(entries, fileEntry{previous, int64(dataID)})
	}
	return entries, nil
}
