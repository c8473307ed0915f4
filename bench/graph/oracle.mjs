#!/usr/bin/env node
// @ts-check
// Ground truth for a code graph, taken from the TypeScript 5 type checker.
//
//   node oracle.mjs REPO [--uses] > truth.jsonl
//
// Run `npm install` in bench/ first.
//
// One JSON object per line, without duplicates; paths are relative to REPO:
//   {"type":"symbol","path","name","kind","line","shape"}
//   {"type":"import","from":path,"to":path}
//   {"type":"call","from":"path#name","to":"path#name","via"}
// `via` says how the callee is written: name `f()`, namespace `ns.f()`,
// static `Class.f()`, this `this.f()` or `super.f()`, member `value.f()`.
// A function in a top-level object literal also has `object`, the name that holds it.
// `shape` hashes a symbol's syntax tree: it changes with the code, and not with
// comments or formatting. --uses gives no edges, and adds to each symbol:
//   nameless   the shape without the symbol's own name, which a rename keeps
//   skeleton   the shape without the name of any symbol that it uses either
//   uses       the "path#name" of each of those, in order and with repeats
//   calls      those that it calls
//   constant   whether it is an enum, or a variable that is not itself a function
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { Rows } from './rows.mjs';

const withUses = process.argv[3] === '--uses';
if (process.argv.length !== (withUses ? 4 : 3)) {
  console.error('usage: oracle.mjs REPO [--uses]');
  process.exit(2);
}
const root = fs.realpathSync(process.argv[2]);
/** @param {string[]} globs */
const list = (...globs) =>
  execFileSync('git', ['-C', root, 'ls-files', '-z', '-co', '--exclude-standard', ...globs], { maxBuffer: 1 << 28 })
    .toString().split('\0').filter(Boolean).map((f) => path.join(root, f)).filter((f) => fs.existsSync(f));
const files = new Set(list('*.ts', '*.tsx', '*.mts', '*.cts'));

// A package of this repo, imported by name, means its src/ directory.
/** @type {Record<string, string[]>} */
const paths = {};
for (const file of list(':(glob)**/package.json')) {
  const { name } = JSON.parse(fs.readFileSync(file, 'utf8'));
  const src = path.join(path.dirname(file), 'src');
  if (name) Object.assign(paths, { [name]: [src], [`${name}/*`]: [`${src}/*`] });
}
const program = ts.createProgram([...files], {
  target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.ESNext, jsx: ts.JsxEmit.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler, strict: true, noEmit: true, types: [], paths,
});
const checker = program.getTypeChecker();
const sources = program.getSourceFiles().filter((s) => files.has(s.fileName));
/** @param {ts.SourceFile} source */
const rel = (source) => path.relative(root, source.fileName).replaceAll(path.sep, '/');

const rows = new Rows();

const K = ts.SyntaxKind;
const silent = new Set([K.ExportKeyword, K.DefaultKeyword, K.EmptyStatement, K.SemicolonClassElement]);
/**
 * A node's syntax as text, less what a formatter may change.
 * @param {ts.Node & {types?: readonly ts.Node[], text?: string, operator?: number, token?: number}} n
 * @param {(n: ts.Node) => boolean} [skip] other nodes to leave out
 * @returns {string}
 */
function syntax(n, skip) {
  if (silent.has(n.kind) || skip?.(n)) return '';
  if (ts.isParenthesizedExpression(n)) return syntax(n.expression, skip);
  if (ts.isParenthesizedTypeNode(n)) return syntax(n.type, skip);
  if (n.types?.length === 1 && !ts.isHeritageClause(n)) return syntax(n.types[0], skip);
  if (ts.isJsxText(n)) return n.text.replace(/\s/g, '');
  if (ts.isJsxExpression(n) && (!n.expression || ('text' in n.expression && n.expression.text === ' '))) return '';
  if (typeof n.text === 'string') return ('name' in n.parent && n.parent.name === n) ? `<${n.text}>` : `<${n.kind} ${n.text}>`;
  const binding = ts.isVariableDeclarationList(n) ? n.flags & ts.NodeFlags.BlockScoped : '';
  let out = `(${n.kind} ${n.operator ?? n.token ?? binding}`;
  ts.forEachChild(n, (child) => void (out += syntax(child, skip)));
  return `${out})`;
}

// Pass 1: symbols. Declarations sharing a path and name (overloads, a type
// merged with a value, a getter and its setter) collapse into the first.
/** @type {Map<ts.Node, string>} */
const ids = new Map(); // declaration node -> "path#name"
/** @type {[ts.NamedDeclaration, import('./rows.mjs').SymbolRow][]} */
const declared = [];
/**
 * @param {ts.NamedDeclaration} node
 * @param {string} name
 * @param {string} kind
 */
function declare(node, name, kind) {
  const source = node.getSourceFile();
  const id = `${rel(source)}#${name}`;
  const line = source.getLineAndCharacterOfPosition((node.name ?? node).getStart()).line + 1;
  ids.set(node, id);
  /** @type {import('./rows.mjs').SymbolRow} */
  const fresh = { type: 'symbol', path: rel(source), name, kind, line, shape: '' };
  if (ts.isObjectLiteralExpression(node.parent)) fresh.object = name.split('.')[0];
  const row = rows.add(fresh);
  row.shape = digest(row.shape + syntax(node));
  if (withUses) declared.push([node, row]);
}
/**
 * Whether n is the declaration's name, or a use of it: bare, or for a method on `this`.
 * @param {ts.Node} n
 * @param {ts.NamedDeclaration} declaration
 */
function isOwnName(n, declaration) {
  if (!ts.isMemberName(n) || n.text !== declaration.name?.getText()) return false;
  if (n === declaration.name) return true;
  if (!ts.isClassElement(declaration) && !ts.isPropertyAssignment(declaration)) return !('name' in n.parent && n.parent.name === n);
  return ts.isPropertyAccessExpression(n.parent) && n.parent.expression.kind === K.ThisKeyword;
}
/** @param {string} text */
const digest = (text) => createHash('sha1').update(text).digest('hex').slice(0, 16);
/** @param {ts.Expression | undefined} e */
const isFunction = (e) => e && (ts.isArrowFunction(e) || ts.isFunctionExpression(e));
/** @param {ts.VariableDeclaration | ts.BindingElement} node */
function declareVariable(node) {
  if (!ts.isIdentifier(node.name)) return [...node.name.elements].filter(ts.isBindingElement).forEach(declareVariable);
  declare(node, node.name.text, 'variable');
  if (ts.isVariableDeclaration(node) && node.initializer) declareObject(node.initializer, node.name.text);
}
/**
 * Declares methods, accessors and properties holding a function. Constructors
 * and computed names are not listed: calls made in them belong to the class.
 * @param {ts.ClassDeclaration} node
 * @param {string} name
 */
function declareClass(node, name) {
  declare(node, name, 'class');
  for (const m of node.members) {
    const method = ts.isMethodDeclaration(m) || ts.isAccessor(m) || (ts.isPropertyDeclaration(m) && isFunction(m.initializer));
    if (method && !ts.isComputedPropertyName(m.name)) declare(m, `${name}.${m.name.text}`, 'method');
  }
}
/**
 * @param {ts.Expression} e
 * @returns {ts.Expression}
 */
function unwrap(e) {
  const wraps = ts.isParenthesizedExpression(e) || ts.isNonNullExpression(e) || ts.isAssertionExpression(e) || ts.isSatisfiesExpression(e);
  return wraps ? unwrap(e.expression) : e;
}
// These run a function where they stand, so it is not the value's own code.
const runsAtOnce = /\.(map|flatMap|filter|reduce|find|findIndex|some|every|sort|toSorted|from|replace|replaceAll|then|catch)$/;
/** @param {ts.Expression} e */
const wrapped = (e) => ((ts.isCallExpression(e) || ts.isNewExpression(e)) && !runsAtOnce.test(e.expression.getText()) && e.arguments) || [];
/** @type {Map<ts.Node, string>} */
const objects = new Map(); // top-level object literal -> "path#name"
/**
 * Declares the functions of an object literal, or of those that a call is handed.
 * @param {ts.Expression} value
 * @param {string} name
 */
function declareObject(value, name) {
  const e = unwrap(value);
  if (ts.isCallExpression(e) && ts.isPropertyAccessExpression(e.expression) && !runsAtOnce.test(e.expression.getText())) declareObject(e.expression.expression, name);
  for (const a of wrapped(e)) declareObject(ts.isArrowFunction(a) && !ts.isBlock(a.body) ? a.body : a, name);
  if (!ts.isObjectLiteralExpression(e)) return;
  objects.set(e, `${rel(e.getSourceFile())}#${name}`);
  for (const m of e.properties) {
    if (ts.isSpreadAssignment(m) || ts.isShorthandPropertyAssignment(m) || ts.isComputedPropertyName(m.name)) continue;
    const member = `${name}.${m.name.text}`, before = ids.size;
    if (!ts.isPropertyAssignment(m) || isFunction(unwrap(m.initializer))) {
      declare(m, member, 'method');
      continue;
    }
    declareObject(m.initializer, member);
    if (ids.size === before && wrapped(unwrap(m.initializer)).some(isFunction)) declare(m, member, 'variable');
  }
}
for (const s of sources.flatMap((source) => [...source.statements])) {
  const name = /** @type {ts.DeclarationStatement} */ (s).name?.text ?? 'default';
  if (ts.isFunctionDeclaration(s)) declare(s, name, 'function');
  else if (ts.isClassDeclaration(s)) declareClass(s, name);
  else if (ts.isInterfaceDeclaration(s)) declare(s, name, 'interface');
  else if (ts.isTypeAliasDeclaration(s)) declare(s, name, 'type');
  else if (ts.isEnumDeclaration(s)) declare(s, name, 'enum');
  else if (ts.isVariableStatement(s)) s.declarationList.declarations.forEach(declareVariable);
  else if (ts.isExportAssignment(s)) declareObject(s.expression, 'default');
}
const allIds = new Set(ids.values());

// Pass 2: edges.
/** @param {ts.Node} node */
function symbolAt(node) {
  const symbol = checker.getSymbolAtLocation(ts.isPropertyAccessExpression(node) ? node.name : node);
  return symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}
/**
 * The "path#name" of a member of a constant object. Where the constant has a written
 * type, the checker names that type's member, and not the code that runs.
 * @param {ts.Node} n
 * @returns {string | undefined}
 */
function memberId(n) {
  if (n.kind === K.ThisKeyword) {
    const f = ts.findAncestor(n, (a) => ts.isClassLike(a) || (ts.isFunctionLike(a) && !ts.isArrowFunction(a)));
    return f && objects.get(ts.isPropertyAssignment(f.parent) ? f.parent.parent : f.parent);
  }
  const d = symbolAt(n)?.valueDeclaration;
  if (d && ts.isVariableDeclaration(d)) return d.initializer && d.parent.flags & ts.NodeFlags.Const ? objects.get(unwrap(d.initializer)) : undefined;
  const owner = ts.isPropertyAccessExpression(n) && memberId(n.expression);
  return owner ? `${owner}.${n.name.text}` : undefined;
}
/** @param {ts.Node} n */
function specifier(n) {
  if (ts.isImportDeclaration(n) || ts.isExportDeclaration(n)) return n.moduleSpecifier;
  if (ts.isExternalModuleReference(n)) return n.expression;
  if (ts.isImportTypeNode(n) && ts.isLiteralTypeNode(n.argument)) return n.argument.literal;
  if (ts.isCallExpression(n) && n.expression.kind === ts.SyntaxKind.ImportKeyword) return n.arguments[0];
}
/** @param {ts.Node} n */
function callee(n) {
  /** @type {ts.Node | undefined} */
  let e;
  if (ts.isCallExpression(n) || ts.isNewExpression(n)) e = n.expression;
  else if (ts.isTaggedTemplateExpression(n)) e = n.tag;
  else if (ts.isJsxOpeningLikeElement(n)) e = n.tagName;
  while (e && (ts.isParenthesizedExpression(e) || ts.isNonNullExpression(e) || ts.isAssertionExpression(e))) e = e.expression;
  return e && (ts.isIdentifier(e) || ts.isPropertyAccessExpression(e)) ? e : undefined;
}
/** @param {ts.Identifier | ts.PropertyAccessExpression} e */
function via(e) {
  if (ts.isIdentifier(e)) return 'name';
  if ([ts.SyntaxKind.ThisKeyword, ts.SyntaxKind.SuperKeyword].includes(e.expression.kind)) return 'this';
  const flags = symbolAt(e.expression)?.flags ?? 0;
  return flags & ts.SymbolFlags.Class ? 'static' : flags & ts.SymbolFlags.ValueModule ? 'namespace' : 'member';
}
/**
 * @param {ts.Node} node
 * @param {string} file
 * @param {string} owner
 */
function walk(node, file, owner) {
  owner = ids.get(node) ?? owner;
  const spec = specifier(node);
  const target = spec && ts.isStringLiteralLike(spec) && checker.getSymbolAtLocation(spec)?.declarations?.find(ts.isSourceFile);
  if (target && files.has(target.fileName)) rows.add({ type: 'import', from: file, to: rel(target) });
  const e = callee(node);
  for (const d of (e && symbolAt(e)?.declarations) || []) {
    const to = ids.get(d);
    if (e && to) rows.add({ type: 'call', from: owner, to, via: via(e) });
  }
  const member = e && ts.isPropertyAccessExpression(e) && memberId(e);
  if (member && allIds.has(member)) rows.add({ type: 'call', from: owner, to: member, via: via(e) });
  ts.forEachChild(node, (child) => void walk(child, file, owner));
}
for (const source of withUses ? [] : sources) walk(source, rel(source), `${rel(source)}#`);

/**
 * The repo's symbols that a name refers to. A declaration's name refers to none.
 * @param {ts.Identifier | ts.PrivateIdentifier | ts.PropertyAccessExpression} n
 */
function targets(n) {
  if (ids.has(n.parent) && ts.getNameOfDeclaration(/** @type {ts.Declaration} */ (n.parent)) === n) return [];
  let symbol = (ts.isShorthandPropertyAssignment(n.parent) && n.parent.name === n && checker.getShorthandAssignmentValueSymbol(n.parent)) || symbolAt(n);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  return [...new Set(symbol?.declarations?.flatMap((d) => ids.get(d) ?? []))];
}
for (const [node, row] of declared) {
  const uses = (row.uses ??= []), calls = (row.calls ??= []);
  /** @param {ts.Node} n */
  const isUse = (n) => {
    const e = callee(n);
    if (e) calls.push(...targets(e));
    if (isOwnName(n, node)) return true;
    const member = ts.isPropertyAccessExpression(n) && via(n) !== 'namespace' && memberId(n);
    if (member && allIds.has(member)) return uses.push(member) > 0; // and not the whole object
    const found = ts.isMemberName(n) || (ts.isPropertyAccessExpression(n) && via(n) === 'namespace') ? targets(n) : [];
    uses.push(...found);
    return found.length > 0 && !ts.isShorthandPropertyAssignment(n.parent); // there the name is a key too
  };
  row.nameless = digest((row.nameless ?? '') + syntax(node, (n) => isOwnName(n, node)));
  row.skeleton = digest((row.skeleton ?? '') + syntax(node, isUse));
  row.constant ||= ts.isPropertyAssignment(node) && row.kind === 'variable';
  row.constant ||= ts.isEnumDeclaration(node) || ts.isBindingElement(node) || (ts.isVariableDeclaration(node) && !isFunction(node.initializer));
  // A value counts for more than a type of the same name.
  if (['interface', 'type'].includes(row.kind) && !ts.isInterfaceDeclaration(node) && !ts.isTypeAliasDeclaration(node)) row.kind = 'variable';
}

rows.print();
