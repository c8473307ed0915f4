package wire

// buzz has no settings to wire: it starts one of the other harnesses.
func buzz() harness {
	return harness{
		name: "buzz", title: "Buzz",
		programs: []string{"buzz"}, folder: ".buzz",
		files: func(s *site) []file { return []file{s.agents()} },
		steps: func(*site) []string {
			return []string{"Buzz: wire the harness that it starts, too. It strips MEMO_* variables, so memo uses only what is saved in ~/.memo."}
		},
	}
}
