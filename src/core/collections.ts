export function getOrAdd<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}

export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) getOrAdd(groups, keyOf(value), () => []).push(value);
  return groups;
}

export const unique = <T>(values: Iterable<T>): T[] => [...new Set(values)];

/** For a value that an earlier step has put there. */
export function present<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`${what} is missing`);
  return value;
}

/**
 * A shallow copy that is going to gain fields. V8 makes a new hidden class for each field that is added to a spread's
 * result, which takes microseconds every time. That shows on the path of a report.
 */
export const copyOf = <T extends object>(object: T): T => Object.assign({}, object);
