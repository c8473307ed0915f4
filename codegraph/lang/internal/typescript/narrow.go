package typescript

import "github.com/memo/memo/codegraph/internal/facts"

// narrowing is a range of nodes in which a test of a variable is known to hold.
type narrowing struct {
	from, to int
	test     node
}

const maxNarrowings = 64

// testedName returns the x of `x instanceof C` or of `isC(x)`.
func testedName(n node) node {
	name := n.None()
	switch n.Kind() {
	case "binary_expression":
		if n.Field("operator").Token() == "instanceof" {
			name = n.Field("left")
		}
	case "call_expression":
		if n.Parent().Is("parenthesized_expression", "unary_expression", "binary_expression") || n.Role() == "condition" {
			name = n.Field("arguments").First()
		}
	}
	if name.Kind() != "identifier" {
		return n.None()
	}
	return name
}

// narrowBy climbs from a test through the condition that it is part of, and
// records the code that runs only if the test held.
func (s *scopes) narrowBy(test node) {
	b := s.lookup(testedName(test), asValue)
	if b == nil || len(b.narrowings) > maxNarrowings {
		return
	}
	holdsIn := func(from, to int) { b.narrowings = append(b.narrowings, narrowing{from, to, test}) }
	// The test held if n came out as outcome.
	for n, outcome := test, true; ; n = n.Parent() {
		parent := n.Parent()
		switch operator := parent.Field("operator").Token(); {
		case parent.Kind() == "parenthesized_expression":
		case operator == "!":
			outcome = !outcome
		case operator == "&&" && outcome, operator == "||" && !outcome:
			holdsIn(n.After(), parent.After())
		case n.Role() != "condition":
			return
		case outcome:
			holdsIn(n.After(), parent.Field("consequence").After())
			return
		default:
			end := parent.After()
			if exits(parent.Field("consequence")) && parent.Parent().Kind() == "statement_block" {
				end = parent.Parent().After()
			}
			if consequence := parent.Field("consequence"); consequence.Exists() {
				holdsIn(consequence.After(), end)
			}
			return
		}
	}
}

func exits(statement node) bool {
	if statement.Is("statement_block") {
		return exits(statement.Last())
	}
	return statement.Is("return_statement", "throw_statement", "continue_statement", "break_statement")
}

// variable returns the value of a name, as the tests around it have narrowed it.
func (x *extractor) variable(name node) facts.ID {
	b := x.lookup(name, asValue)
	if b == nil {
		return x.reference(name, asValue)
	}
	id := x.bound(b)
	for _, n := range b.narrowings {
		if name.Index() < n.from || name.Index() >= n.to {
			continue
		}
		evidence := x.value(n.test)
		if n.test.Kind() == "binary_expression" {
			evidence = x.unary(facts.Construct, x.value(n.test.Field("right")))
		}
		if evidence != 0 {
			id = x.Add(facts.Spec{Op: facts.Narrow, A: id, B: evidence})
		}
	}
	return id
}
