// @ts-check
// The JSON lines in which the scripts here, and `memo graph export`, give a graph.

/**
 * @typedef {{type: 'symbol', path: string, name: string, kind: string, line: number, object?: string, shape?: string,
 *   nameless?: string, skeleton?: string, uses?: string[], calls?: string[], constant?: boolean}} SymbolRow
 * @typedef {{type: 'import' | 'call', from: string, to: string, via?: string}} EdgeRow
 * @typedef {SymbolRow | EdgeRow} Row
 */

/**
 * Rows of one type are the same row if their keys are equal.
 * @param {Row} row
 */
export const keyOf = (row) => (row.type === 'symbol' ? `${row.path}#${row.name}` : `${row.from} -> ${row.to}`);

/** A graph's rows, in order and without duplicates. */
export class Rows {
  /** @type {Map<string, Row>} */
  #rows = new Map();

  /**
   * Adds a row, unless the same is there already, and returns the one kept.
   * @template {Row} T
   * @param {T} row
   * @returns {T}
   */
  add(row) {
    const key = `${row.type} ${keyOf(row)}`;
    if (!this.#rows.has(key)) this.#rows.set(key, row);
    return /** @type {T} */ (this.#rows.get(key));
  }

  print() {
    for (const row of this.#rows.values()) console.log(JSON.stringify(row));
  }
}
