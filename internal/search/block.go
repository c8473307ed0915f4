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

// each visits the block's postings.
func (b *block) each(visit func(posting)) error {
	for doc, data := b.first, b.data; len(data) > 0; {
		var fields [3]int
		if len(data) >= 3 && data[0]|data[1]|data[2] < 0x80 { // nearly always
			fields, data = [3]int{int(data[0]), int(data[1]), int(data[2])}, data[3:]
		} else {
			for i := range fields {
				value, n := binary.Uvarint(data)
				if n <= 0 || value > 1<<31-1 {
					return ErrRebuild
				}
				fields[i], data = int(value), data[n:]
			}
		}
		doc += fields[0]
		visit(posting{doc, fields[1], fields[2]})
	}
	return nil
}

// len counts the postings by the last bytes of their varints.
func (b *block) len() int {
	continued := 0
	for _, c := range b.data {
		continued += int(c >> 7)
	}
	return (len(b.data) - continued) / 3
}
