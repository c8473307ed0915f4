package lint

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/internal/atomicfile"
	"github.com/memo/memo/internal/textfile"
)

// replacement is an edit within one line of a document's Source.
type replacement struct {
	offset   int
	old, new string
}

// fix moves the findings that it could fix to Fixed.
func (l *linter) fix() error {
	var errs []error
	for _, d := range l.documents {
		isFix := func(f Finding) bool { return f.File == d.path && f.Fixable }
		var edits []replacement
		var fixed []Finding
		for _, f := range l.Findings {
			if isFix(f) {
				edits, fixed = append(edits, f.edits...), append(fixed, f)
			}
		}
		if len(edits) == 0 {
			continue
		}
		if err := l.rewrite(d, edits); err != nil {
			errs = append(errs, fmt.Errorf("%s was not changed: %w", d.path, err))
			continue
		}
		l.Findings, l.Fixed = slices.DeleteFunc(l.Findings, isFix), append(l.Fixed, fixed...)
	}
	return errors.Join(errs...)
}

func (l *linter) rewrite(d *document, edits []replacement) error {
	content, err := textfile.Encode([]byte(apply(string(textfile.Decode(d.content)), edits)), d.content)
	if err != nil {
		return fmt.Errorf("%w; save it as UTF-8, or edit it by hand", err)
	}
	if now, err := l.now.read(d.path, maxFileSize); err != nil || !bytes.Equal(now, d.content) {
		return cmp.Or(err, errors.New("it was edited meanwhile; run memo lint --fix again"))
	}
	return atomicfile.Write(filepath.Join(l.now.repo.Root, d.path), content, 0o644)
}

// apply edits a text that has its own line ends, at offsets that count each as one byte.
func apply(text string, edits []replacement) string {
	slices.SortFunc(edits, func(a, b replacement) int { return a.offset - b.offset })
	var out strings.Builder
	offset := 0
	for _, e := range edits {
		if e.offset < offset {
			continue // two findings share a reference
		}
		for ; offset < e.offset; offset++ {
			size := 1
			if strings.HasPrefix(text, "\r\n") {
				size = 2
			}
			out.WriteString(text[:size])
			text = text[size:]
		}
		out.WriteString(e.new)
		text, offset = text[len(e.old):], offset+len(e.old)
	}
	return out.String() + text
}
