package usage_test

import (
	"strings"
	"testing"

	"github.com/memo/memo/usage"
)

func TestAModelHasOnePriceHoweverItsHostSpellsIt(t *testing.T) {
	for input, names := range map[float64]string{
		4:   "claude-opus-5-6 claude-opus-5-6[1m] global.anthropic.claude-opus-5-6-v1[1m] anthropic/claude-opus-5.6 claude-opus-5-6@default",
		2:   "claude-sonnet-5-6 anthropic.claude-sonnet-5-6 us-gov.anthropic.claude-sonnet-5-6-v1:0 bedrock/converse/jp.anthropic.claude-sonnet-5-6",
		0.1: "claude-haiku-5-5 arn:aws:bedrock:us-east-1::foundation-model/anthropic.claude-haiku-5-5 projects/p/locations/l/publishers/anthropic/models/claude-haiku-5-5",
		3: "claude-sonnet-4-5@20250929 claude-3-5-sonnet-v2@20241022 claude-3-7-sonnet-latest apac.anthropic.claude-sonnet-4-20250514-v1:0 " +
			"arn:aws-us-gov:bedrock:us-gov-west-1:123456789012:inference-profile/us-gov.anthropic.claude-sonnet-4-5-20250929-v1:0",
		0: "claude-opus-5-7 claude-opus-5-60 claude-opus-5-6-mini claude-opus opus my-claude-opus-5 someone/claude-opus-5 claude-opus-5:8b " +
			"us.anthropic.claude-opus-5-9-v1:0 arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/claude-opus-5 20250929",
	} {
		for name := range strings.FieldsSeq(names) {
			if price, ok := usage.ListPrices().Of(name); price.Input != input || ok != (input > 0) {
				t.Errorf("%s costs %v, want %v", name, price.Input, input)
			}
		}
	}
}
