import { keepPreviousData, QueryClient, useMutation, useQuery } from '@tanstack/react-query';
import { createContext, useContext, useEffect, useRef, useState } from 'react';
import { randomId } from '../lib/random';
import { type ApiError, type Call, request } from './client';

declare module '@tanstack/react-query' {
  interface Register {
    defaultError: ApiError;
  }
}

export const LIVE_MS = 2000;
export const CALM_MS = 5000;
export const TYPING_PAUSE_MS = 250;

/** In the console: the tenant whose merchant screens are on show. */
export const TenantContext = createContext<string | undefined>(undefined);

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The server may be on this very machine, so the browser's idea of being offline is no guide. No answer outlives
    // its screen: an old one would show as the truth on coming back, and one may hold a secret.
    queries: {
      networkMode: 'always',
      gcTime: 0,
      // Merging an answer into the last one would copy its objects, and a copy loses the order of numeric keys.
      structuralSharing: false,
      retry: (failures, { status }) => failures < 1 && (status === 0 || status >= 500),
    },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

/** Reads again all that is on screen, since one change can move deliveries, counts and health at once. */
export function refresh(): void {
  void queryClient.invalidateQueries({ queryKey: ['read'] });
}

export interface Read<T> {
  data: T | undefined;
  error: ApiError | null;
  refetch(): unknown;
}

interface ReadOptions {
  /** Every read refreshes by itself, unless this is false. */
  refreshMs?: number | false;
  /** Show the last path's answer while the new one loads, as when a filter changes. */
  keepPrevious?: boolean;
  headers?: Record<string, string>;
}

/** Without a path it reads nothing. */
export function useRead<T>(
  path: string | undefined,
  { refreshMs = CALM_MS, keepPrevious, headers }: ReadOptions = {},
): Read<T> {
  const tenant = useContext(TenantContext);
  const { data, error, refetch } = useQuery<T>({
    queryKey: ['read', tenant, path],
    enabled: path !== undefined,
    queryFn: ({ signal }) => request<T>(['GET', path ?? ''], { tenant, signal, headers }),
    // A suspension may be lifted, but a refused key stays refused.
    refetchInterval: ({ state }) => (state.error?.status === 401 ? false : refreshMs),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
  return { data: error?.status === 404 ? undefined : data, error, refetch };
}

/** The dry run of a request, once typing pauses. It never gives the answer to an earlier form of the request. */
export function usePreview<T>(call: Call | undefined): Read<T> {
  const tenant = useContext(TenantContext);
  const asked = JSON.stringify(call);
  const [settled, setSettled] = useState(asked);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(asked), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [asked]);
  return useQuery<T>({
    queryKey: ['preview', tenant, asked],
    enabled: call !== undefined && asked === settled,
    queryFn: ({ signal }) => request<T>(call as Call, { tenant, signal }),
  });
}

export interface Write<Result = unknown, Input = void> {
  run(input: Input): void;
  reset(): void;
  isPending: boolean;
  error: ApiError | null;
  data: Result | undefined;
  /** What the last run was given. */
  input: Input | undefined;
}

/** Runs `action` once at a time. */
export function useAction<Result, Input = void>(
  action: (input: Input) => Promise<Result>,
  onSuccess?: (result: Result, input: Input) => void,
): Write<Result, Input> {
  // `isPending` only changes at the next render, which a second click can beat.
  const isRunning = useRef(false);
  const { mutate, reset, isPending, error, data, variables } = useMutation({
    mutationFn: action,
    onSuccess: (result, input) => onSuccess?.(result, input),
    onSettled() {
      isRunning.current = false;
      refresh();
    },
  });
  function run(input: Input): void {
    if (isRunning.current) return;
    isRunning.current = true;
    mutate(input);
  }
  return { run, reset, isPending, error, data, input: variables };
}

/** A change. Tried again after a lost answer, it has the same Idempotency-Key, so it happens once and its answer comes. */
export function useWrite<Result, Input = void>(
  callFor: (input: Input) => Call,
  onSuccess?: (result: Result, input: Input) => void,
): Write<Result, Input> {
  const tenant = useContext(TenantContext);
  const unansweredKey = useRef<string>(undefined);
  return useAction(async (input: Input) => {
    const key = unansweredKey.current ?? randomId();
    unansweredKey.current = undefined;
    return request<Result>(callFor(input), { tenant, headers: { 'idempotency-key': key } }).catch((error: ApiError) => {
      if (error.isUncertain) unansweredKey.current = key;
      throw error;
    });
  }, onSuccess);
}

/** Calls `listener` whenever a read is refused for its credential. Returns the way to stop. */
export function onSessionEnd(listener: (error: ApiError) => void): () => void {
  return queryClient.getQueryCache().subscribe((event) => {
    if (event.type === 'updated' && event.action.type === 'error' && event.action.error.endsSession) {
      listener(event.action.error);
    }
  });
}
