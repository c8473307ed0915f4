#!/usr/bin/env node
// @ts-check
// Moves or renames one top-level symbol in each of a repo's TypeScript files, at
// random, and prints {"path#name": "where it is now"}.
//
//   node refactor.mjs REPO move|rename SEED
//
// Every name still refers to what it did. A rename reaches each use. A moved symbol
// takes along the imports that it needs, and its old file imports and exports it.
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
 * @param {ts.Node} node
 * @param {ts.Identifier[]} found
 */
function identifiers(node, found = []) {
  if (ts.isIdentifier(node)) found.push(node);
  ts.forEachChild(node, (child) => void identifiers(child, found));
  return found;
}

const files = execFileSync('git', ['-C', root, 'ls-files', '-z', '*.ts', '*.tsx']).toString().split('\0').filter(Boolean);
const program = ts.createProgram(files.map((file) => path.join(root, file)), {
  target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve, noLib: true, types: [],
});
const checker = program.getTypeChecker();
const sources = new Map(files.map((file) => [file, /** @type {ts.SourceFile} */ (program.getSourceFile(path.join(root, file)))]));

/**
 * What an identifier is bound to in its own file, which may be an import.
 * @param {ts.Identifier} id
 */
const boundTo = (id) => (ts.isShorthandPropertyAssignment(id.parent) ? checker.getShorthandAssignmentValueSymbol(id.parent) : checker.getSymbolAtLocation(id));

/** @type {Map<string, {start: number, end: number, text: string}[]>} */
const edits = new Map();
/** @type {Map<string, Set<string>>} */
const additions = new Map();
/** @type {Record<string, string>} */
const changes = {};
/** @type {(file: string, node: ts.Node, text: string) => unknown} */
const replace = (file, node, text) => edits.set(file, [...(edits.get(file) ?? []), { start: node.getStart(), end: node.end, text }]);
/** @type {(file: string, text: string) => unknown} */
const append = (file, text) => additions.set(file, (additions.get(file) ?? new Set()).add(text));

const everywhere = [...sources].flatMap(([file, source]) => identifiers(source).map((id) => ({ file, id })));

/**
 * @param {string} file
 * @param {string} name
 * @param {ts.Statement[]} statements
 */
function rename(file, name, statements) {
  // `declare const __DEV__` describes a value that something else sets under that name.
  if (statements.some((s) => has(s, ts.SyntaxKind.DeclareKeyword) && !has(s, ts.SyntaxKind.ExportKeyword) &&
    (ts.isVariableStatement(s) || ts.isFunctionDeclaration(s) || ts.isClassDeclaration(s)))) return;
  const renamed = `${name[0]}${state.toString(36)}`;
  for (const { file: user, id } of everywhere.filter((use) => use.id.text === name)) {
    let symbol = boundTo(id);
    if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    if (symbol?.declarations?.some((d) => statements.some((s) => s === (ts.isVariableDeclaration(d) ? d.parent.parent : d)))) {
      replace(user, id, ts.isShorthandPropertyAssignment(id.parent) ? `${name}: ${renamed}` : renamed);
    }
  }
  changes[`${file}#${name}`] = `${file}#${renamed}`;
}

/**
 * Ends in the file's name, since `..` would miss a file beside a folder of its name.
 * @param {string} from
 * @param {string} to
 */
function specifier(from, to) {
  const folder = path.posix.relative(path.posix.dirname(from), path.posix.dirname(to));
  return JSON.stringify(`./${path.posix.join(folder, path.posix.basename(to).replace(/\.tsx?$/, ''))}`.replace('./../', '../'));
}

/** @type {(s: ts.Statement, kind: ts.SyntaxKind) => boolean} */
const has = (s, kind) => ts.canHaveModifiers(s) && Boolean(ts.getModifiers(s)?.some((m) => m.kind === kind));
/** @type {(source: ts.SourceFile, name: string) => boolean} */
const exports = (source, name) => Boolean(checker.getSymbolAtLocation(source)?.exports?.has(ts.escapeLeadingUnderscores(name)));

/**
 * Gives target the name that a declaration or an import binds in file.
 * @param {string} file
 * @param {string} target
 * @param {string} name
 * @param {ts.Declaration} d
 */
function bring(file, target, name, d) {
  const statement = ts.findAncestor(d, ts.isImportDeclaration);
  if (!statement) {
    if (!exports(d.getSourceFile(), name)) append(file, `export { ${name} };`);
    return append(target, `import { ${name} } from ${specifier(target, file)};`);
  }
  const from = statement.moduleSpecifier.getText().slice(1, -1);
  const binding = ts.isImportSpecifier(d) ? `{ ${d.getText()} }` : ts.isNamespaceImport(d) ? d.getText() : name;
  return append(target, `import ${binding} from ${from.startsWith('.') ? specifier(target, path.posix.join(path.posix.dirname(file), from)) : `"${from}"`};`);
}

/**
 * @param {string} file
 * @param {string} name
 * @param {ts.Statement[]} statements
 */
function move(file, name, statements) {
  const source = statements[0].getSourceFile();
  // Neither a global nor what other statements set up, as by `x.y = 1`, can move alone.
  const runs = source.statements.filter((s) => ts.isExpressionStatement(s) || ts.isIfStatement(s) || ts.isIterationStatement(s, false));
  if (!ts.isExternalModule(source) || source.isDeclarationFile || runs.some((s) => identifiers(s).some((id) => id.text === name))) return;
  /** @type {Map<string, ts.Declaration>} */
  const needs = new Map();
  for (const id of statements.flatMap((s) => identifiers(s))) {
    const d = boundTo(id)?.declarations?.find((d) => d.getSourceFile() === source &&
      (ts.findAncestor(d, ts.isImportDeclaration) || (ts.findAncestor(d, (n) => !ts.isBindingElement(n) && !ts.isObjectBindingPattern(n) &&
        !ts.isVariableDeclaration(n) && !ts.isVariableDeclarationList(n)))?.parent === source && !ts.isParameter(d)));
    if (d && id.text !== name) needs.set(id.text, d);
  }
  // Half go to a file that exists, unless a name would clash there.
  let target = pick(files);
  const there = /** @type {ts.SourceFile} */ (sources.get(target)), taken = there.text + [...(additions.get(target) ?? [])].join();
  const isDefault = statements.some((s) => has(s, ts.SyntaxKind.DefaultKeyword));
  if (pick([true, false]) || isDefault || [name, ...needs.keys()].some((n) => taken.includes(n)) ||
    path.extname(target) !== path.extname(file) || there.isDeclarationFile || !ts.isExternalModule(there)) {
    target = path.posix.join(path.posix.dirname(file), 'moved', `${state.toString(36)}-${path.basename(file)}`);
  }
  for (const [needed, d] of needs) bring(file, target, needed, d);
  for (const s of statements) replace(file, s, ';');
  append(target, statements.map((s) => s.getText()).join('\n'));
  append(file, `import ${isDefault ? name : `{ ${name} }`} from ${specifier(file, target)};`);
  if (!has(statements[0], ts.SyntaxKind.ExportKeyword)) append(target, `export { ${name} };`);
  else append(file, isDefault ? `export default ${name};` : `export { ${name} };`);
  changes[`${file}#${name}`] = `${target}#${name}`;
}

for (const [file, source] of sources) {
  const name = pick(candidates(source));
  // A namespace is one symbol with the class or interface of its name.
  const statements = source.statements.filter((s) => namesOf(s).includes(name) || (ts.isModuleDeclaration(s) && s.name.text === name));
  if (name) (mode === 'move' ? move : rename)(file, name, statements);
}

for (const file of new Set([...edits.keys(), ...additions.keys()])) {
  const edited = (edits.get(file) ?? []).sort((a, b) => b.start - a.start)
    .reduce((text, e) => text.slice(0, e.start) + e.text + text.slice(e.end), sources.get(file)?.text ?? '');
  fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
  fs.writeFileSync(path.join(root, file), [edited, ...(additions.get(file) ?? []), ''].join('\n'));
}
console.log(JSON.stringify(changes));
