interface Page<Item> {
  data: Item[];
  nextCursor: string | null;
  warnings?: string[];
}

/** The items of every page, each page read when it is needed. */
export async function* iteratePages<Query extends { cursor?: string | undefined }, Item>(
  query: Query,
  read: (query: Query) => Promise<Page<Item>>,
): AsyncGenerator<Item, void> {
  let page = await read(query);
  // The caller never sees the page, and would take unfiltered rows for filtered ones.
  for (const warning of page.warnings ?? []) process.emitWarning(warning, 'ArautoWarning');
  yield* page.data;
  while (page.nextCursor) {
    page = await read({ ...query, cursor: page.nextCursor });
    yield* page.data;
  }
}
