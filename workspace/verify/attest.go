package verify

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/memo/memo/workspace"
)

// Record is what hooks saw in a checkout during the last day, oldest first and
// redacted.
type Record struct {
	Ran  []Seen // command lines
	Said []Seen // what the user typed
}

// Seen is one entry of a [Record].
type Seen struct {
	Text   string
	Time   time.Time
	Failed bool // of a command line: it is not known to have exited 0, and Text is its [Mask]
}

func (r Record) attest(e workspace.Evidence) (time.Time, *refusal) {
	if e.Kind == workspace.RanEvidence {
		return r.attestRan(e.Text)
	}
	return r.attestSaid(e.Text)
}

func (r Record) attestRan(line string) (time.Time, *refusal) {
	wanted := commandsIn(line)
	if len(wanted) == 0 {
		return time.Time{}, refuse("`%s` is not a shell command; give it as it was run", line)
	}
	if i := slices.IndexFunc(wanted, command.isHidden); i >= 0 {
		return time.Time{}, refuse("`%s` hides the exit status of `%s`; run that alone, and cite it alone", line, wanted[i])
	}
	var passed []string
	masked := false
	for _, seen := range slices.Backward(r.Ran) {
		if seen.Failed {
			continue
		}
		ran := commandsIn(seen.Text)
		masked = masked || coversAll(ran, wanted)
		if ran = slices.DeleteFunc(ran, command.isHidden); coversAll(ran, wanted) {
			return seen.Time, r.failedSince(line)
		}
		for _, c := range ran {
			passed = append(passed, c.String())
		}
	}
	if masked {
		return time.Time{}, refuse("`%s` ran, but a pipe, `;` or `||` hid its exit status; run it alone", line)
	}
	no := refuse("`%s` is not known to have exited 0 in this checkout in the last day; run it, or cite the code instead", line)
	if near := nearest(passed, 0.5, func(other string) float64 { return distance(other, line) }); len(near) > 0 {
		no.hint = "the nearest that did is ran:" + near[0]
	} else if len(r.Ran) == 0 {
		no.hint = "memo's hooks have recorded no command here; `memo doctor` checks them"
	}
	return time.Time{}, no
}

// failedSince refuses a line with a command that is not known to have passed when it last ran.
func (r Record) failedSince(line string) *refusal {
	wanted := commandsIn(Mask(line))
	folders := keep(wanted, command.changesFolder)
	left := slices.DeleteFunc(slices.Clone(wanted), command.changesFolder)
	for i := len(r.Ran) - 1; i >= 0 && len(left) > 0; i-- {
		seen := r.Ran[i]
		ran := commandsIn(seen.Text)
		for j := 0; j < len(ran) && !seen.Failed; j++ {
			ran[j] = ran[j].masked()
		}
		if slices.ContainsFunc(ran, command.changesFolder) && !coversAll(ran, folders) {
			continue // the same words in another folder are another command
		}
		for _, c := range slices.Backward(ran) {
			if (seen.Failed || c.isHidden()) && slices.ContainsFunc(left, c.covers) {
				return refuse("`%s` passed earlier, but its latest run is not known to have exited 0; run it again, alone", line)
			}
			left = slices.DeleteFunc(left, c.covers)
		}
	}
	return nil
}

func coversAll(ran, wanted []command) bool {
	return !slices.ContainsFunc(wanted, func(w command) bool {
		return !slices.ContainsFunc(ran, func(c command) bool { return c.covers(w) })
	})
}

func (r Record) attestSaid(quote string) (time.Time, *refusal) {
	wanted := words(quote)
	dropsNegation, onlyAsked := false, false
	for _, seen := range slices.Backward(r.Said) {
		said, negated := clauseWords(seen.Text)
		// One word of a longer message would vouch for anything.
		if len(wanted) == 0 || len(wanted) == 1 && len(said) > 1 {
			continue
		}
		for i := 0; i+len(wanted) <= len(said); i++ {
			if slices.Equal(said[i:i+len(wanted)], wanted) {
				switch {
				case negated[i]:
					dropsNegation = true
				case slices.Contains(askedWords(seen.Text)[i:i+len(wanted)], true):
					onlyAsked = true
				default:
					return seen.Time, nil
				}
			}
		}
	}
	if dropsNegation {
		return time.Time{}, refuse("the user negated %q; quote their negation with it", quote)
	}
	if onlyAsked {
		return time.Time{}, refuse("the user typed %q in a question; quote them stating it", quote)
	}
	no := refuse("the user did not type %q in this checkout in the last day; quote two or more of their words exactly", quote)
	if len(r.Said) == 0 {
		no.hint = "memo's hooks have recorded no prompt here; `memo doctor` checks them"
	}
	return time.Time{}, no
}

// namesCommand reports whether the text has the command, or the last of a chain.
func namesCommand(text, line string) bool {
	commands := commandsIn(line)
	return len(commands) > 0 && hasRun(words(text), words(commands[len(commands)-1].words))
}

// words splits text for comparing quotes: case and punctuation do not count, and
// in scripts without spaces each character is a word.
func words(text string) []string {
	var list []string
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) }
	text = strings.NewReplacer("'", "", "’", "").Replace(strings.ToLower(text))
	for _, word := range strings.FieldsFunc(text, isBreak) {
		for word != "" {
			end := strings.IndexFunc(word, unspaced)
			if end < 0 {
				end = len(word)
			} else if end == 0 {
				_, end = utf8.DecodeRuneInString(word)
			}
			list, word = append(list, word[:end]), word[end:]
		}
	}
	return list
}

// clauseWords is words, saying of each whether a negation comes shortly before it
// in its clause.
func clauseWords(text string) (list []string, negated []bool) {
	const reach = 3
	for clause := range strings.FieldsFuncSeq(text, endsClause) {
		inClause := words(clause)
		for i := range inClause {
			negated = append(negated, slices.ContainsFunc(inClause[max(i-reach, 0):i], isNegation))
		}
		list = append(list, inClause...)
	}
	return list, negated
}

// askedWords says of each of a text's words whether it is in a question: a clause that
// ends in a question mark, or a sentence that opens as a question does.
func askedWords(text string) (asked []bool) {
	const openers, openersIfMarked = " is are does shall why ", " can could should would will may do did what how "
	sentence, clause, start, opener := 0, 0, 0, ""
	for i, r := range text + "\n" {
		if !endsClause(r) {
			continue
		}
		list := words(text[start:i])
		if len(list) > 0 && opener == "" {
			opener = list[0]
		}
		asked, start = append(asked, make([]bool, len(list))...), i+utf8.RuneLen(r)
		if r == '.' && start < len(text) && !unicode.IsSpace(rune(text[start])) {
			continue // as in package.json
		}
		from, marked := len(asked), r == '?' || r == '？'
		if isListed(opener, openers) || marked && isListed(opener, openersIfMarked) {
			from = sentence
		} else if marked {
			from = clause
		}
		for ; from < len(asked); from++ {
			asked[from] = true
		}
		if clause = len(asked); r != ',' && r != '，' {
			sentence, opener = clause, ""
		}
	}
	return asked
}

func endsClause(r rune) bool { return strings.ContainsRune(",.;:!?\n—，。；：！？", r) }

const negations = " not no never cannot cant dont doesnt isnt arent wont without avoid 不 没 "

func isNegation(word string) bool { return isListed(word, negations) }

func unspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func hasRun(list, run []string) bool {
	for i := 0; i+len(run) <= len(list); i++ {
		if slices.Equal(list[i:i+len(run)], run) {
			return true
		}
	}
	return false
}
