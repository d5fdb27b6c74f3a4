// What the statements share. Their text is made only of constants; every value travels as a parameter.

export type Parameters = Record<string, unknown>;

export interface Condition {
  readonly cypher: string;
  readonly parameters: Parameters;
}

/** Resolves to the first column of every row. */
export type Run = <Value>(cypher: string, parameters?: Parameters) => Promise<Value[]>;

/** Statements on one dataset, which they know as `$dataset`. */
export interface Session {
  readonly dataset: string;
  readonly run: Run;
}

export function sessionOn(run: Run, dataset: string): Session {
  // Statements name their indexes, so planning them again as the graph grows would only stall a call.
  return { dataset, run: (cypher, parameters) => run(`CYPHER replan=skip ${cypher}`, { ...parameters, dataset }) };
}

/** For statements that only read. One record with a list costs both ends far less than a record for each item. */
export function inOneRecord({ dataset, run }: Session): Session {
  return {
    dataset,
    run: async <Value>(cypher: string, parameters?: Parameters) =>
      (await run<Value[]>(`RETURN COLLECT { ${cypher} }`, parameters))[0] ?? [],
  };
}

/** Runs a statement once for each distinct `value`, in one round trip, or in none if there is no value. */
export async function forEach<Found>(
  { run }: Session,
  values: readonly unknown[],
  cypher: string,
  parameters: Parameters = {},
): Promise<Found[]> {
  if (values.length === 0) return [];
  return run(`UNWIND $values AS value ${cypher}`, { ...parameters, values: [...new Set(values)] });
}

/** Takes a node's write lock and leaves the node as it was. */
export function locking(node: string): string {
  return `SET ${node}.locked = true REMOVE ${node}.locked WITH ${node}`;
}

/** For each property of an index after `dataset`, in order: a comparison, a lower and an upper one, or ANY. */
export type Bounds = Readonly<Record<string, string | readonly string[]>>;

/** A composite index is used only if the statement asks something of each of its properties. */
export const ANY = 'IS NOT NULL';

/**
 * A MATCH, open for further conditions, that seeks the index on `dataset` and the properties of `bounds`.
 * The hint makes a missing index an error, where the planner would otherwise walk a whole dataset.
 * `target` is `n:Label` or `e:TYPE`; a relationship leads from `origin`.
 */
export function seek(target: string, bounds: Bounds, dataset = '$dataset'): string {
  const [name, kind = ''] = target.split(':');
  const pattern = kind === kind.toUpperCase() ? `(origin)-[${target}]->()` : `(${target})`;
  const conditions = Object.entries(bounds).flatMap(([property, comparisons]) =>
    [comparisons].flat().map((comparison) => `${name}.${property} ${comparison}`),
  );
  return `MATCH ${pattern} USING INDEX SEEK ${target}(${['dataset', ...Object.keys(bounds)].join(', ')})
    WHERE ${[`${name}.dataset = ${dataset}`, ...conditions].join(' AND ')}`;
}

/**
 * Further conditions for a seek, hidden from the planner. It would otherwise fold them into the seek or split an OR
 * into several, and then fail to honour the hint.
 */
export function residual(...conditions: readonly string[]): string {
  return `AND coalesce(${conditions.map((condition) => `(${condition})`).join(' AND ')}, false)`;
}

/** One index range that holds some of a list. */
export interface Range {
  readonly match: string;
  /** What else its records must meet. */
  readonly where?: string;
  /** The index's own order, where that is the list's: a page is then read without sorting the range. */
  readonly sortedBy?: readonly string[];
}

export function inIndexOrder(target: string, bounds: Bounds): Range & { readonly sortedBy: readonly string[] } {
  const [name] = target.split(':');
  return { match: seek(target, bounds), sortedBy: ['dataset', ...Object.keys(bounds)].map((key) => `${name}.${key}`) };
}
