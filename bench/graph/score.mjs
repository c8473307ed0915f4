#!/usr/bin/env node
// @ts-check
// Scores a code graph against oracle.mjs output.
//
//   node score.mjs TRUTH CANDIDATE [--misses N]
//
// Prints one JSON line of precision and recall per type (null when there is
// nothing to divide by). Symbols match on path and name, edges on from and to;
// duplicates count once. --misses lists up to N missing and N extra rows per
// type on stderr, spread evenly over the repo.
import fs from 'node:fs';
import { keyOf } from './rows.mjs';

/** @typedef {Map<string, any>} Table */

const [truthFile, candidateFile, flag, n = '0'] = process.argv.slice(2);
if (!candidateFile || (flag && flag !== '--misses') || !/^\d+$/.test(n)) {
  console.error('usage: score.mjs TRUTH CANDIDATE [--misses N]');
  process.exit(2);
}

/**
 * Returns, per type, a map from match key to row. Other types are ignored.
 * @param {string} file
 */
function load(file) {
  /** @type {Record<string, Table>} */
  const graph = { symbol: new Map(), import: new Map(), call: new Map() };
  for (const line of fs.readFileSync(file, 'utf8').split('\n')) {
    if (!line.trim()) continue;
    const r = JSON.parse(line);
    graph[r.type]?.set(keyOf(r), r);
  }
  return graph;
}
/** @type {(a: number, b: number) => number | null} */
const ratio = (a, b) => (b ? Number((a / b).toFixed(4)) : null);
/** @type {(a: Table, b: Table) => string[]} */
const only = (a, b) => [...a.keys()].filter((key) => !b.has(key)).sort();
/**
 * @param {string} label
 * @param {string[]} keys
 */
function sample(label, keys) {
  const count = Math.min(Number(n), keys.length);
  for (let i = 0; i < count; i++) console.error(label, keys[Math.floor((i * keys.length) / count)]);
}

const truth = load(truthFile), candidate = load(candidateFile);

// A candidate that does not list a function of an object literal misses that symbol,
// and is not charged again for its calls: those from it count as the object's.
/** @param {string} key */
const unlisted = (key) => (candidate.symbol.has(key) || !truth.symbol.get(key)?.object ? undefined : truth.symbol.get(key));
for (const [key, call] of [...truth.call]) {
  const from = unlisted(call.from);
  if (from || unlisted(call.to)) truth.call.delete(key);
  if (!from || unlisted(call.to)) continue;
  const folded = { ...call, from: `${from.path}#${from.object === 'default' ? '' : from.object}` };
  truth.call.set(keyOf(folded), folded);
}

/** @type {Record<string, object>} */
const result = {};
for (const [type, want] of Object.entries(truth)) {
  const got = candidate[type], missing = only(want, got), matched = want.size - missing.length;
  result[type] = {
    precision: ratio(matched, got.size), recall: ratio(matched, want.size),
    truth: want.size, candidate: got.size, matched,
  };
  sample(`missing ${type}`, missing);
  sample(`extra ${type}`, only(got, want));
}

// Call recall by the way the callee is written (see `via` in oracle.mjs).
const calls = [...truth.call];
/** @type {Record<string, number | null>} */
const recallVia = {};
for (const via of [...new Set(calls.flatMap(([, r]) => r.via ?? []))].sort()) {
  const group = calls.filter(([, r]) => r.via === via);
  recallVia[via] = ratio(group.filter(([key]) => candidate.call.has(key)).length, group.length);
}
console.log(JSON.stringify({ ...result, call: { ...result.call, recallVia } }));
