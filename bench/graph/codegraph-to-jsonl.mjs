#!/usr/bin/env node
// @ts-check
// Converts a @colbymchenry/codegraph 1.6.1 index to the JSONL of oracle.mjs.
//
//   node codegraph-to-jsonl.mjs REPO/.codegraph/codegraph.db > candidate.jsonl
//
// Needs the sqlite3 program. codegraph lists more than the oracle does (nested
// functions, fields, interface members, constructors). So that this is not
// counted as error, such nodes are dropped, calls from them go to the enclosing
// listed symbol, and calls to them are dropped.
import { execFileSync } from 'node:child_process';
import { Rows } from './rows.mjs';

/**
 * @typedef {object} Node
 * @property {string} kind
 * @property {string} name
 * @property {string} path
 * @property {number} line
 * @property {number} end
 * @property {Node} [parent]
 * @property {string} [key] "path#name", if the oracle would list it
 */

const db = process.argv[2];
if (!db) {
  console.error('usage: codegraph-to-jsonl.mjs codegraph.db');
  process.exit(2);
}
/** @type {(sql: string) => any[]} */
const query = (sql) =>
  JSON.parse(execFileSync('sqlite3', ['-readonly', '-json', db, sql], { maxBuffer: 1 << 29 }).toString() || '[]');

/** @type {Map<string, Node>} */
const nodes = new Map(
  query('SELECT id, kind, name, file_path AS path, start_line AS line, end_line AS end FROM nodes ORDER BY path, line, end DESC')
    .filter((n) => /\.([cm]?ts|tsx)$/.test(n.path)).map((n) => [n.id, n]));
/** @type {{kind: string, from: Node, to: Node}[]} */
const edges = query('SELECT source, target, kind, provenance FROM edges')
  .map((e) => ({ ...e, from: nodes.get(e.source), to: nodes.get(e.target) })).filter((e) => e.from && e.to);
for (const e of edges) if (e.kind === 'contains') e.to.parent = e.from;

// Methods of an object literal hang off the file; put them under the
// declaration whose lines enclose them.
/** @type {Node | undefined} */
let outer;
for (const n of nodes.values()) {
  if (n.parent?.kind !== 'file') continue;
  if (outer?.path === n.path && n.line > outer.line && n.end <= outer.end) n.parent = outer;
  else outer = n;
}

/** @type {Record<string, string>} */
const topLevel = {
  function: 'function', component: 'function', class: 'class', interface: 'interface',
  type_alias: 'type', enum: 'enum', constant: 'variable', variable: 'variable',
};
const rows = new Rows();

for (const n of nodes.values()) {
  const { parent: p } = n;
  let name, kind;
  if (p?.kind === 'file' && topLevel[n.kind]) [name, kind] = [n.name, topLevel[n.kind]];
  else if (n.kind === 'method' && p?.kind === 'class' && p.parent?.kind === 'file' && !/^(constructor$|\[)/.test(n.name)) {
    [name, kind] = [`${p.name}.${n.name.replace(/^["']|["']$/g, '')}`, 'method'];
  } else continue;
  n.key = `${n.path}#${name}`;
  rows.add({ type: 'symbol', path: n.path, name, kind, line: n.line });
}

/** @type {(n: Node) => string} */
const owner = (n) => n.key ?? (n.parent ? owner(n.parent) : `${n.path}#`);
for (const { kind, from, to } of edges) {
  if (kind === 'imports' && from.path !== to.path) {
    rows.add({ type: 'import', from: from.path, to: to.path });
  } else if ((kind === 'calls' || kind === 'instantiates') && to.key) {
    rows.add({ type: 'call', from: owner(from), to: to.key });
  }
}
rows.print();
