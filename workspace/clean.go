package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/internal/textfmt"
)

// Clean fills in defaults, drops repeats and control characters, and redacts
// secrets from all of the item's free text. Client and gateway both call it.
func (it *Item) Clean() {
	if it.Type == "" {
		it.Type = Fact
	}
	if it.Visibility == "" {
		it.Visibility = Shared
		if it.Type.StartsPrivate() {
			it.Visibility = Private
		}
	}
	if it.Gate == "" {
		it.Gate = GatePending
	}
	for _, text := range it.freeText() {
		*text = CleanText(*text)
	}
	it.Tags = distinct(slices.DeleteFunc(it.Tags, func(tag string) bool { return tag == "" }))
	it.Edges = distinct(it.Edges)
	if it.Evidence == nil {
		it.Evidence = []string{}
	}
}

func (it *Item) freeText() []*string {
	texts := []*string{&it.Text, &it.Rejection, &it.Author, &it.ConfirmedBy, &it.Agent, &it.Model, &it.Session, &it.Branch}
	lists := [][]string{it.Tags, it.Evidence}
	if it.Dispute != nil {
		texts = append(texts, &it.Dispute.By, &it.Dispute.Reason)
	}
	if it.Lineage != nil {
		texts = append(texts, &it.Lineage.Bundle, &it.Lineage.Repo, &it.Lineage.Author, &it.Lineage.Item)
		lists = append(lists, it.Lineage.Evidence)
	}
	if it.Source != nil {
		texts = append(texts, &it.Source.File, &it.Source.Commit)
	}
	pins := [][]Pin{it.Pins}
	for _, old := range it.Earlier {
		lists, pins = append(lists, old.Evidence), append(pins, old.Pins)
	}
	for _, list := range pins {
		for i := range list {
			texts = append(texts, &list[i].Signature)
		}
	}
	for _, list := range lists {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	return texts
}

// Secrets describes what [Item.Clean] would redact, without quoting it.
func (it *Item) Secrets() []string {
	var secrets []string
	for _, text := range it.freeText() {
		_, found := redact.Scan(plain(*text))
		secrets = append(secrets, found...)
	}
	return distinct(secrets)
}

// CleanText returns text trimmed, as valid UTF-8, with secrets redacted and no
// terminal colours or control characters but line feeds and tabs.
func CleanText(text string) string { return redact.Text(plain(text)) }

func plain(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, textfmt.Plain(text)))
}

func distinct[T comparable](list []T) []T {
	kept := make([]T, 0, len(list))
	seen := make(map[T]bool, len(list))
	for _, v := range list {
		if !seen[v] {
			seen[v] = true
			kept = append(kept, v)
		}
	}
	return kept
}

// TextKey is equal for texts that differ only in spacing, a capital at the
// start or a full stop at the end. Items with one key are one item.
func TextKey(text string) string {
	text = strings.TrimRight(textfmt.OneLine(text), ".。")
	first, size := utf8.DecodeRuneInString(text)
	sum := sha256.Sum256([]byte(string(unicode.ToLower(first)) + text[size:]))
	return hex.EncodeToString(sum[:16])
}

// TextKey is the [TextKey] of the item's text. A redacted text has a key of its own,
// since what told it from another may be gone.
func (it *Item) TextKey() string {
	if strings.Contains(it.Text, "[redacted]") {
		return it.ID
	}
	return TextKey(it.Text)
}
