package facts

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

var errCorrupt = errors.New("code graph facts are corrupt; sync again to rebuild them")

// Decode reads what Encode wrote. It is safe on any bytes: it allocates in
// proportion to their length, and every index that it returns is in range,
// except for Node.N.
func Decode(data []byte) (*File, error) {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok {
		return nil, errCorrupt
	}
	d := &decoder{data: rest, text: string(rest)}
	version := d.int()
	switch {
	case version > formatVersion:
		return nil, fmt.Errorf("code graph facts are in format %d, and this memo reads up to %d; upgrade memo", version, formatVersion)
	case version == 0:
		return nil, errCorrupt
	}
	f := &File{Family: Family(d.string()), Damaged: d.bool(), Generated: d.bool()}
	f.Symbols = decodeList(d, 7, func() Symbol {
		return Symbol{d.string(), d.string(), d.int(), d.int(), d.string(), d.string(), d.bool()}
	})
	f.Imports = d.strings()
	f.Settings = decodeList(d, 3, func() Setting { return Setting{d.string(), d.string(), d.strings()} })
	f.names = d.strings()
	f.nodes = make([]Node, d.count(2))
	for i := range f.nodes {
		f.nodes[i] = d.node(f)
	}
	f.Root = d.id(f)
	f.Calls = decodeList(d, 3, func() Call {
		return Call{SymbolID(d.below(len(f.Symbols) + 1)), d.id(f), Form(d.below(int(formCount)))}
	})
	if version > 1 {
		f.Uses = d.uses(f)
	}
	if d.failed || d.pos != len(d.data) || f.Node(0) != (Node{}) {
		return nil, errCorrupt
	}
	return f, nil
}

// decoder returns zero values once it has failed.
type decoder struct {
	data   []byte
	text   string // data again, so that all strings share one allocation
	pos    int
	failed bool
}

func (d *decoder) node(f *File) Node {
	n := Node{Op: Op(d.below(int(opCount))), listStart: uint32(len(f.lists))}
	present := d.below(hasList << 1)
	if present&hasName != 0 {
		n.name = uint32(d.below(len(f.names)))
	}
	if present&hasA != 0 {
		n.A = d.id(f)
	}
	if present&hasB != 0 {
		n.B = d.id(f)
	}
	if present&hasN != 0 {
		n.N = uint32(d.int())
	}
	if present&hasList != 0 {
		n.listLen = uint32(d.count(1))
		for range n.listLen {
			f.lists = append(f.lists, d.id(f))
		}
	}
	return n
}

func (d *decoder) uses(f *File) []Use {
	table := append(f.knownNames(), d.strings()...)
	if len(table) == 0 {
		table = []string{""}
	}
	return decodeList(d, 3, func() Use {
		name := d.below(len(table) * useFlags)
		u := Use{Name: table[name/useFlags], Called: name&isCalled != 0}
		if name&hasPart != 0 {
			u.Part = table[d.below(len(table))]
		}
		u.From, u.Of = SymbolID(d.below(len(f.Symbols)+1)), d.id(f)
		return u
	})
}

// below reads a number that must be zero or less than limit.
func (d *decoder) below(limit int) int {
	n, size := binary.Uvarint(d.data[d.pos:])
	if d.failed || size <= 0 || (n != 0 && n >= uint64(limit)) {
		d.failed = true
		return 0
	}
	d.pos += size
	return int(n)
}

// count reads the length of a list whose items take at least itemSize bytes.
func (d *decoder) count(itemSize int) int {
	n := d.int()
	if n > (len(d.data)-d.pos)/itemSize {
		d.failed = true
		return 0
	}
	return n
}

func (d *decoder) int() int          { return d.below(math.MaxInt32) }
func (d *decoder) bool() bool        { return d.below(2) == 1 }
func (d *decoder) id(f *File) ID     { return ID(d.below(len(f.nodes))) }
func (d *decoder) strings() []string { return decodeList(d, 1, d.string) }

func (d *decoder) string() string {
	n := d.count(1)
	d.pos += n
	return d.text[d.pos-n : d.pos]
}

func decodeList[T any](d *decoder, itemSize int, item func() T) []T {
	n := d.count(itemSize)
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := range list {
		list[i] = item()
	}
	return list
}
