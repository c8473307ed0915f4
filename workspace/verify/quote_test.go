package verify

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// In each text the quote is what stands between the bars.
func TestAQuoteEndsAtAWordsEdge(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {
			"|replicas: 3|", "|replicas: 3|, x", "It is |3|. Next", "|n: 3| # c", "replicas: 30\n|replicas: 3|", "a.|total|(", "f|(x)|y", "$|HOME|",
			"请使用|pnpm|安装", "请|使用|包", "サーバー|を再起動|する", "|ภาษา|ไทย", "|pnpm|을", "最多|3|次", "|ok|\ufe0f",
		},
		false: {
			"|replicas: 3|0", "|replicas: 3|.5", "|replicas: 3.|5", "1.|5 s|", "1|.5 s|", "1|5 s|", "|v1.2|.3", "max_|replicas: 3|", "un|safe|", "|n = 1|_000",
			"|caf|é", "|cafe|\u0301", "|вер|сия", "|重试3|0次", "|n: 1|e6",
		},
	} {
		for _, text := range texts {
			parts := strings.Split(text, "|")
			if _, whole, found := findQuote([]byte(strings.Join(parts, "")), parts[1]); whole != want || !found {
				t.Errorf("%s is whole: %v", text, whole)
			}
		}
	}
}

func TestAWidenedQuoteIsWhole(t *testing.T) {
	pieces := []string{"a", "é", "3", ".", " ", "_", "日", "\n", "-"}
	random := rand.New(rand.NewPCG(4, 4))
	for range 5000 {
		var parts [3]string
		for i := range 9 {
			parts[i/3] += pieces[random.IntN(len(pieces))]
		}
		text := []byte(strings.Join(parts[:], ""))
		given := span{len(parts[0]), len(parts[0] + parts[1])}
		if wide := given.widen(text); !wide.isWhole(text) || given.isWhole(text) != (wide == given) {
			t.Fatalf("%q widens to %q", parts, text[wide.start:wide.end])
		}
	}
}

func TestTextIsTheSameInEveryEncoding(t *testing.T) {
	const text = "name: café\nprice: 3 €\n"
	for _, form := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			content, _ := form.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", end)))
			if lines := QuoteSpans(content, "3 €\n"); !bytes.Equal(Text(content), []byte(text)) || !slices.Equal(lines, [][2]int{{2, 2}}) {
				t.Errorf("%q reads as %q", content, Text(content))
			}
		}
	}
}
