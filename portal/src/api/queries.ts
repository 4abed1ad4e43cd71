import {
  keepPreviousData,
  MutationCache,
  QueryClient,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import { type ApiError, request } from './client';

declare module '@tanstack/react-query' {
  interface Register {
    defaultError: ApiError;
  }
}

export const LIVE_MS = 2000;
export const CALM_MS = 10_000;

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The server may be on this very machine, so the browser's idea of being offline is no guide.
    queries: {
      networkMode: 'always',
      retry: (failures, { status }) => failures < 1 && (status === 0 || status >= 500),
    },
    // An answer may hold a secret, which should not outlive its dialog.
    mutations: { networkMode: 'always', gcTime: 0 },
  },
  // One change can move deliveries, counts and health at once, so whatever is on screen is read again.
  mutationCache: new MutationCache({ onSettled: () => void queryClient.invalidateQueries() }),
});

interface ReadOptions {
  refreshMs?: number;
  /** Show the last path's answer while the new one loads, as when a filter changes. */
  keepPrevious?: boolean;
  headers?: Record<string, string>;
}

export function useRead<T>(path: string, { refreshMs, keepPrevious, headers }: ReadOptions = {}): UseQueryResult<T> {
  return useQuery<T>({
    queryKey: [path],
    queryFn: ({ signal }) => request<T>('GET', path, { signal, headers }),
    refetchInterval: ({ state }) => (state.error?.endsSession ? false : refreshMs),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
}

export function useWrite<Result, Input = void>(
  write: (input: Input) => Promise<Result>,
  onSuccess?: (result: Result) => void,
): UseMutationResult<Result, ApiError, Input> {
  return useMutation({ mutationFn: write, onSuccess });
}

/** Calls `listener` whenever a read is refused for its credential. Returns the way to stop. */
export function onSessionEnd(listener: (error: ApiError) => void): () => void {
  return queryClient.getQueryCache().subscribe((event) => {
    if (event.type === 'updated' && event.action.type === 'error' && event.action.error.endsSession) {
      listener(event.action.error);
    }
  });
}
