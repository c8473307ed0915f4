// @ts-check
// The real tokenizers: cl100k, o200k and Anthropic's published one.
//   node tokenizers.mjs count    a JSON array of texts in, their three counts out
//   node tokenizers.mjs pieces   the tokens that all three have, in base64
import { readFileSync } from "node:fs";
import { getTokenizer } from "@anthropic-ai/tokenizer";
import { get_encoding } from "tiktoken";

const [cl100k, o200k, claude] = [
  get_encoding("cl100k_base"),
  get_encoding("o200k_base"),
  getTokenizer(),
];

if (process.argv[2] === "pieces") {
  const [first, ...others] = [cl100k, o200k, claude].map(
    (tokenizer) =>
      new Set(
        tokenizer
          .token_byte_values()
          .map((bytes) => Buffer.from(bytes).toString("base64")),
      ),
  );
  const common = [...first].filter((p) => others.every((set) => set.has(p)));
  console.log(common.join("\n"));
} else {
  /** @type {string[]} */
  const texts = JSON.parse(readFileSync(0, "utf8"));
  const counts = texts.map((text) => [
    cl100k.encode_ordinary(text).length,
    o200k.encode_ordinary(text).length,
    claude.encode_ordinary(text.normalize("NFKC")).length,
  ]);
  console.log(JSON.stringify(counts));
}
