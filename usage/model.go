package usage

import (
	"regexp"
	"strings"

	"github.com/memo/memo/internal/once"
)

// ModelName drops the context-window suffix that a harness adds to a model's
// id in some places and not in others, as in "claude-opus-5[1m]".
func ModelName(id string) string {
	name, _, _ := strings.Cut(id, "[")
	return name
}

// hostedClaude matches a Claude model's name inside what a host puts around it.
var hostedClaude = once.Value[*regexp.Regexp]{Make: func() *regexp.Regexp {
	const (
		router  = `(?:(?:anthropic|bedrock|converse|vertex_ai)/)*`
		path    = `(?:arn:aws[\w-]*:bedrock:[^/]*:(?:inference-profile|foundation-model)/|(?:.*/)?publishers/anthropic/models/)?`
		region  = `(?:(?:[a-z]{2}|apac|global|us-gov)\.)?`
		release = `(?:-v\d+)?(?:[-@](?:20\d{6}|latest|default))?(?:-v\d+(?::\d+)?)?`
	)
	return regexp.MustCompile(`^` + router + path + `(?:` + region + `anthropic\.)?(claude-.+?)` + release + `$`)
}}

// BaseModel is the one name of a Claude model that Anthropic, Bedrock and Vertex
// each spell in their own way. Any other model keeps its name.
func BaseModel(id string) string {
	name := ModelName(id)
	if match := hostedClaude.Get().FindStringSubmatch(name); match != nil {
		return strings.ReplaceAll(match[1], ".", "-")
	}
	return name
}
