package body

// shape says what decoding JSON would cost, before it is paid.
type shape struct {
	values  int // objects and list entries
	batch   int // the entries of the longest list that is a field of the body itself
	tooDeep bool
}

// shapeOf leaves it to the decoder to refuse what is not JSON.
func shapeOf(body []byte) (s shape) {
	var open []byte
	var entries int
	for i := 0; i < len(body) && !s.tooDeep; i++ {
		switch b := body[i]; b {
		case '"':
			for i++; i < len(body) && body[i] != '"'; i++ {
				if body[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if open, s.values = append(open, b), s.values+1; len(open) == 2 {
				entries = 1
			}
			s.tooDeep = len(open) > maxDepth
		case '}', ']':
			open = open[:max(len(open)-1, 0)]
		case ',':
			if len(open) > 0 && open[len(open)-1] == '[' {
				if s.values++; len(open) == 2 {
					entries++
					s.batch = max(s.batch, entries)
				}
			}
		}
	}
	return s
}
