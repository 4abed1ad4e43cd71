import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { type ReactNode, useContext } from 'react';
import { request } from '../api/client';
import { CALM_MS, TenantContext } from '../api/queries';
import { t } from '../i18n';
import { changeQuery } from '../lib/router';
import { type Query, withQuery } from '../lib/url';
import { Button } from './Button';
import { Loaded } from './States';

interface PagedProps<Row> {
  route: string;
  filters?: Query;
  pageSize?: number;
  children(rows: Row[]): ReactNode;
}

/** A list that the API gives by cursor, with a button for more. */
export function Paged<Row>({ route, filters, pageSize = 50, children }: PagedProps<Row>): ReactNode {
  const tenant = useContext(TenantContext);
  const query = useInfiniteQuery({
    queryKey: ['read', tenant, route, filters],
    queryFn: ({ pageParam: cursor, signal }) =>
      request<{ data: Row[]; nextCursor: string | null }>(
        ['GET', withQuery(route, { ...filters, limit: pageSize, cursor })],
        { tenant, signal },
      ),
    initialPageParam: '',
    getNextPageParam: ({ nextCursor }) => nextCursor,
    placeholderData: keepPreviousData,
    // A refresh reads every page again, so a long list refreshes less often.
    refetchInterval: ({ state }) => CALM_MS * (state.data?.pages.length ?? 1),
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

export const PAGE_SIZE = 25;

interface PagerProps {
  offset: number;
  shown: number;
  /** Null on the last page. */
  nextOffset: number | null;
}

/** For a list that the API gives by offset: buttons that change `offset` in the address. */
export function Pager({ offset, shown, nextOffset }: PagerProps): ReactNode {
  const turnTo = (offset: number): void => changeQuery({ offset: Math.max(offset, 0) }, { replace: false });
  if (shown === 0 && offset === 0) return null;
  return (
    <div className="card-foot">
      <span className="hint">
        {shown > 0 && t('Showing {first}–{last}', { first: offset + 1, last: offset + shown })}
      </span>
      {(offset > 0 || nextOffset !== null) && (
        <div className="row">
          <Button disabled={offset === 0} onClick={() => turnTo(offset - PAGE_SIZE)}>
            {t('Previous')}
          </Button>
          <Button disabled={nextOffset === null} onClick={() => turnTo(nextOffset ?? 0)}>
            {t('Next')}
          </Button>
        </div>
      )}
    </div>
  );
}
