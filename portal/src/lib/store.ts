import { useSyncExternalStore } from 'react';

export interface Store<T> {
  get(): T;
  set(value: T): void;
  subscribe(listener: () => void): () => void;
}

export function createStore<T>(initial: T): Store<T> {
  let current = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => current,
    set(value) {
      current = value;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** A store that outlives a reload. A third-party iframe may be denied storage; the value then lives in memory. */
export function createSavedStore<T extends string>(
  storage: 'localStorage' | 'sessionStorage',
  name: string,
  fallback: T,
): Store<T> {
  const key = `arauto.${name}`;
  try {
    const store = createStore((window[storage].getItem(key) as T | null) ?? fallback);
    store.subscribe(() => window[storage].setItem(key, store.get()));
    return store;
  } catch {
    return createStore(fallback);
  }
}

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.get);
}
