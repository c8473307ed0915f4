package runner

import "cmp"

const (
	defaultModel     = "claude-sonnet-5-5"
	defaultMaxTokens = 8192 // a model that thinks does so within it
	localMaxTokens   = 2048
	opusProThinking  = 10_000
)

// builtInAgents returns their system prompts.
func builtInAgents() map[string]string {
	return map[string]string{
		"researcher": "You are the researcher. Find out how the code really works where the task touches it: the entry points, " +
			"who calls what, the constraints and the traps. Name the file and symbol behind each claim, and say what you could not establish.",
		"coder": "You are the coder. Work out the smallest change that does the task in this repo's own style, and answer with it as a " +
			"unified diff, tests included, then your reasons. The diff is not applied, so a finding may only describe code that exists now.",
		"reviewer": "You are the reviewer. Check the work before you against the code and the task: what is wrong, what is missing, " +
			"what it would break. Start with your verdict, then give each problem with its place and its fix, the worst first.",
		"summarizer": "You are the summarizer. Boil the results and notes before you down to what a newcomer must know: decisions, " +
			"reasons and open questions. Add nothing of your own, and keep what is unverified apart from what is verified.",
		"planner": "You are the planner. Break the task into steps that can each be done and checked alone. For each, say which " +
			"files it touches, which steps it needs, and how to tell that it is done. Put the riskiest first.",
	}
}

// agents returns the plan's own, laid over the built-in ones.
func (p *Plan) agents() map[string]Agent {
	all := map[string]Agent{}
	for name, system := range builtInAgents() {
		all[name] = Agent{Name: name, System: system}
	}
	for _, a := range p.Agents {
		a.System = cmp.Or(a.System, all[a.Name].System)
		all[a.Name] = a
	}
	return all
}
