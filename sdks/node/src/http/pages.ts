interface Page<Item> {
  data: Item[];
  warnings?: string[];
}

/** The items of every page, each page read when it is needed. `next` gives what changes in the query, if any follows. */
async function* follow<Query, Item, Rest>(
  query: Query,
  read: (query: Query) => Promise<Page<Item> & Rest>,
  next: (page: Rest) => object | undefined,
): AsyncGenerator<Item, void> {
  let page = await read(query);
  // The caller never sees the page, and would take unfiltered rows for filtered ones.
  for (const warning of page.warnings ?? []) process.emitWarning(warning, 'ArautoWarning');
  yield* page.data;
  for (let place = next(page); place; place = next(page)) {
    page = await read({ ...query, ...place });
    yield* page.data;
  }
}

export function iteratePages<Query extends { cursor?: string | undefined }, Item>(
  query: Query,
  read: (query: Query) => Promise<Page<Item> & { nextCursor: string | null }>,
): AsyncGenerator<Item, void> {
  return follow(query, read, ({ nextCursor }) => (nextCursor ? { cursor: nextCursor } : undefined));
}

/** A page of large items ends early, so the next one starts at `nextOffset`, and not `limit` further on. */
export function iterateOffsets<Query extends { offset?: number | undefined }, Item>(
  query: Query,
  read: (query: Query) => Promise<Page<Item> & { nextOffset: number | null }>,
): AsyncGenerator<Item, void> {
  return follow(query, read, ({ nextOffset }) => (nextOffset === null ? undefined : { offset: nextOffset }));
}
