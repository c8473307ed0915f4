package search

import "encoding/binary"

// blockBytes keeps several blocks to a database page: a write rewrites little,
// and a read takes few rows.
const blockBytes = 900

// A posting says that a document has a term. It carries the document's length,
// so that scoring reads nothing else.
type posting struct {
	doc, count, length int
}

// A block holds one term's postings in document order, as varints: the gap from
// the last document (or from first), the count and the length.
type block struct {
	first, last int
	data        []byte
}

func newBlock(first int) block { return block{first: first, last: first} }

func (b *block) add(p posting) {
	b.data = binary.AppendUvarint(b.data, uint64(p.doc-b.last))
	b.data = binary.AppendUvarint(b.data, uint64(p.count))
	b.data = binary.AppendUvarint(b.data, uint64(p.length))
	b.last = p.doc
}

// decode appends a stored block's postings to list.
func decode(list []posting, first int, data []byte) ([]posting, error) {
	doc := first
	for len(data) > 0 {
		if len(data) >= 3 && data[0]|data[1]|data[2] < 0x80 { // nearly always
			doc += int(data[0])
			list = append(list, posting{doc, int(data[1]), int(data[2])})
			data = data[3:]
			continue
		}
		var fields [3]int
		for i := range fields {
			value, n := binary.Uvarint(data)
			if n <= 0 || value > 1<<31-1 {
				return nil, ErrRebuild
			}
			fields[i], data = int(value), data[n:]
		}
		doc += fields[0]
		list = append(list, posting{doc, fields[1], fields[2]})
	}
	return list, nil
}
