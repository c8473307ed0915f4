#!/usr/bin/env node
// @ts-check
// Moves or renames one top-level symbol in each of a repo's TypeScript files, at
// random, and prints {"path#name": "where it is now"}.
//
//   node refactor.mjs REPO move|rename SEED
//
// Only the declaring file follows a rename, and imports are left as they are:
// the result parses, but need not compile.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';

const [root, mode, seed] = process.argv.slice(2);
if (!seed || !['move', 'rename'].includes(mode)) {
  console.error('usage: refactor.mjs REPO move|rename SEED');
  process.exit(2);
}

let state = Number(seed);
/**
 * @template T
 * @param {T[]} list
 */
function pick(list) {
  state = (state * 48271) % 2147483647;
  return list[state % list.length];
}

/** @param {ts.Statement} s */
function namesOf(s) {
  if (ts.isVariableStatement(s)) return s.declarationList.declarations.map((d) => d.name.getText());
  const declares = ts.isFunctionDeclaration(s) || ts.isClassDeclaration(s) || ts.isInterfaceDeclaration(s) ||
    ts.isTypeAliasDeclaration(s) || ts.isEnumDeclaration(s);
  return declares && s.name ? [s.name.text] : [];
}

/**
 * The names whose statements declare nothing else.
 * @param {ts.SourceFile} source
 */
function candidates(source) {
  const lists = source.statements.map(namesOf);
  return [...new Set(lists.flat())].filter((name) => /^[\w$]+$/.test(name) && !lists.some((l) => l.length > 1 && l.includes(name)));
}

/**
 * @param {string} text
 * @param {ts.Node[]} nodes in order
 * @param {string} replacement
 */
const replace = (text, nodes, replacement) => nodes.reduceRight((t, n) => t.slice(0, n.getStart()) + replacement + t.slice(n.end), text);

/**
 * The identifiers that an editor would rename with the symbol.
 * @param {ts.SourceFile} source
 * @param {string} name
 */
function uses(source, name) {
  const options = { noLib: true, noResolve: true, types: [] };
  const host = { ...ts.createCompilerHost(options), getSourceFile: () => source };
  const checker = ts.createProgram([source.fileName], options, host).getTypeChecker();
  /** @param {ts.Node} d */
  const isTopLevel = (d) => (ts.isVariableDeclaration(d) ? d.parent.parent : d).parent === source;
  /** @type {ts.Node[]} */
  const found = [];
  /** @param {ts.Node} node */
  const visit = (node) => {
    if (ts.isIdentifier(node) && node.text === name && checker.getSymbolAtLocation(node)?.declarations?.some(isTopLevel)) found.push(node);
    ts.forEachChild(node, visit);
  };
  visit(source);
  return found;
}

const files = execFileSync('git', ['-C', root, 'ls-files', '-z', '*.ts', '*.tsx']).toString().split('\0').filter(Boolean);
const texts = new Map(files.map((file) => [file, fs.readFileSync(path.join(root, file), 'utf8')]));
const originals = new Map(texts);
/** @type {Map<string, string>} */
const arrivals = new Map();
/** @type {Record<string, string>} */
const changes = {};

for (const [file, text] of originals) {
  const source = ts.createSourceFile(file, text, ts.ScriptTarget.ESNext, true);
  const name = pick(candidates(source));
  if (!name) continue;
  if (mode === 'rename') {
    const renamed = `${name[0]}${state.toString(36)}`;
    texts.set(file, replace(text, uses(source, name), renamed));
    changes[`${file}#${name}`] = `${file}#${renamed}`;
    continue;
  }
  // Half go to a file that exists, unless the name would clash there.
  let target = pick(files);
  const clashes = `${originals.get(target)}${arrivals.get(target)}`.includes(name);
  if (pick([true, false]) || clashes || path.extname(target) !== path.extname(file) || target.endsWith('.d.ts')) {
    target = path.posix.join(path.posix.dirname(file), 'moved', `${state.toString(36)}-${path.basename(file)}`);
  }
  const statements = source.statements.filter((s) => namesOf(s).includes(name));
  texts.set(file, replace(text, statements, ';'));
  arrivals.set(target, `${arrivals.get(target) ?? ''}\n${statements.map((s) => s.getText()).join('\n')}\n`);
  changes[`${file}#${name}`] = `${target}#${name}`;
}

for (const file of new Set([...texts.keys(), ...arrivals.keys()])) {
  fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
  fs.writeFileSync(path.join(root, file), (texts.get(file) ?? '') + (arrivals.get(file) ?? ''));
}
console.log(JSON.stringify(changes));
