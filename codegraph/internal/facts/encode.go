package facts

import "encoding/binary"

// The stored form is magic, the format's version, then the fields of File in
// the order written here. Numbers are varints; strings and lists start with
// their length. Version 1 ended before Uses.
const (
	magic         = "mF"
	formatVersion = 2
)

// A node starts with its op and a byte that says which operands follow.
const (
	hasName = 1 << iota
	hasA
	hasB
	hasN
	hasList
)

type encoder struct{ buf []byte }

// Encode returns the stored form of f.
func (f *File) Encode() []byte {
	e := &encoder{make([]byte, 0, 64+128*len(f.Symbols)+10*len(f.nodes))}
	e.buf = append(e.buf, magic...)
	e.int(formatVersion)
	e.string(string(f.Family))
	e.bool(f.Damaged)
	e.bool(f.Generated)
	e.int(len(f.Symbols))
	for _, s := range f.Symbols {
		e.string(s.Name)
		e.string(s.Kind)
		e.int(s.Line)
		e.int(s.EndLine)
		e.string(s.Signature)
		e.string(s.Doc)
		e.bool(s.Exported)
	}
	e.strings(f.Imports)
	e.int(len(f.Settings))
	for _, s := range f.Settings {
		e.string(s.Key)
		e.string(s.Name)
		e.strings(s.Values)
	}
	e.strings(f.names)
	e.int(len(f.nodes))
	for _, n := range f.nodes {
		e.node(n, f.List(n))
	}
	e.int(int(f.Root))
	e.int(len(f.Calls))
	for _, c := range f.Calls {
		e.int(int(c.From))
		e.int(int(c.Callee))
		e.int(int(c.Form))
	}
	e.uses(f)
	return e.buf
}

// A use's name is a number, with these flags below it.
const (
	isCalled = 1 << iota
	hasPart
	useFlags
)

// uses writes the names that the file does not have yet, and then each use.
func (e *encoder) uses(f *File) {
	table := f.knownNames()
	known, ids := len(table), make(map[string]uint32, len(table))
	for i, name := range table {
		ids[name] = uint32(i)
	}
	for _, u := range f.Uses {
		intern(ids, &table, u.Part)
		intern(ids, &table, u.Name)
	}
	e.strings(table[known:])
	e.int(len(f.Uses))
	for _, u := range f.Uses {
		name := int(ids[u.Name]) * useFlags
		if u.Called {
			name |= isCalled
		}
		if u.Part == "" {
			e.int(name)
		} else {
			e.int(name | hasPart)
			e.int(int(ids[u.Part]))
		}
		e.int(int(u.From))
		e.int(int(u.Of))
	}
}

func (f *File) knownNames() []string {
	names := append(make([]string, 0, len(f.names)+len(f.Symbols)), f.names...)
	for _, s := range f.Symbols {
		names = append(names, s.Name)
	}
	return names
}

func (e *encoder) node(n Node, list []ID) {
	e.buf = append(e.buf, byte(n.Op), 0)
	present := len(e.buf) - 1
	for i, operand := range [...]uint32{n.name, uint32(n.A), uint32(n.B), n.N, n.listLen} {
		if operand != 0 {
			e.buf[present] |= 1 << i
			e.buf = binary.AppendUvarint(e.buf, uint64(operand))
		}
	}
	for _, id := range list {
		e.int(int(id))
	}
}

func (e *encoder) int(n int) { e.buf = binary.AppendUvarint(e.buf, uint64(n)) }

func (e *encoder) bool(b bool) {
	if b {
		e.int(1)
	} else {
		e.int(0)
	}
}

func (e *encoder) string(s string) {
	e.int(len(s))
	e.buf = append(e.buf, s...)
}

func (e *encoder) strings(list []string) {
	e.int(len(list))
	for _, s := range list {
		e.string(s)
	}
}
