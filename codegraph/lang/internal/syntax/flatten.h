#include <stdbool.h>
#include <stdint.h>

// One node of a tree laid out in preorder. Keep in step with flatNode.
typedef struct {
  uint32_t start, end; // byte offsets
  uint32_t parent;     // an index
  uint32_t after;      // the index after the node's last descendant
  uint16_t symbol;
  uint8_t field;
  uint8_t flags;
} memo_node;

enum { MEMO_EXTRA = 1, MEMO_MISSING = 2, MEMO_HAS_ERROR = 4 };

typedef struct TSLanguage TSLanguage;
typedef struct TSParser TSParser;
typedef struct TSTree TSTree;

// Returns a copy of a language, for memo_parse, that is never freed.
TSLanguage *memo_guard(const TSLanguage *language);

// The guard stops this thread's parse when it has allocated too much for its size, as on
// endless ambiguous brackets, or when its scanner has too much open, such as strings within
// strings. Some scanners would abort or overrun their buffer.
void memo_guard_start(TSParser *parser, const TSLanguage *guarded, uint32_t size);
bool memo_guard_tripped(void);

// Parses src[start:end]. Takes the CPU time used from *budget_micros. Returns NULL if
// that runs out, or with some left, if the guard tripped.
TSTree *memo_parse(TSParser *parser, const TSLanguage *language, const char *src, uint32_t start, uint32_t end,
                   int64_t *budget_micros, uint32_t *node_count);

// Writes the tree to out[first:capacity], adding offset to its positions, and
// frees it. Returns the index after the last node, or 0 if it is too deep.
uint32_t memo_flatten(TSTree *tree, memo_node *out, uint32_t first, uint32_t capacity, uint32_t offset,
                      uint32_t max_depth);

// From tree-sitter's api.h. The Go binding compiles and links the library.
TSParser *ts_parser_new(void);
void ts_parser_delete(TSParser *parser);
uint32_t ts_language_field_count(const TSLanguage *language);
