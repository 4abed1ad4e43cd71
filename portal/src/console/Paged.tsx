import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { request } from '../api/client';
import { t } from '../i18n';
import { type Query, withQuery } from '../lib/url';
import { Button } from '../ui/Button';
import { Loaded } from '../ui/States';

const PAGE_SIZE = 50;

interface PagedProps<Row> {
  route: string;
  filters: Query;
  children(rows: Row[]): ReactNode;
}

/** A list that the API gives by cursor, with a button for more. */
export function Paged<Row>({ route, filters, children }: PagedProps<Row>): ReactNode {
  const query = useInfiniteQuery({
    queryKey: [route, filters],
    queryFn: ({ pageParam: cursor, signal }) =>
      request<{ data: Row[]; nextCursor: string | null }>(
        'GET',
        withQuery(route, { ...filters, limit: PAGE_SIZE, cursor }),
        { signal },
      ),
    initialPageParam: '',
    getNextPageParam: ({ nextCursor }) => nextCursor,
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <Loaded query={query}>{({ pages }) => children(pages.flatMap(({ data }) => data))}</Loaded>
      {query.hasNextPage && (
        <div className="card-foot">
          <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
            {t('Show more')}
          </Button>
        </div>
      )}
    </>
  );
}
