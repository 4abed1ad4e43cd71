import type { FileHandle } from 'node:fs/promises';

// `secure_delete` zeroes a row where it lies when it is deleted. But when SQLite rebalances a page it moves rows and
// leaves their old bytes behind, in the gap between the page's cell pointers and its cells, and a later delete does
// not reach that copy. No statement clears the gap short of VACUUM, which blocks all writes while it rewrites the
// whole file. So this file zeroes the gaps itself. SQLite never reads them: https://sqlite.org/fileformat.html#b_tree_pages

/** The size of a b-tree page's header, by the page's first byte. */
const HEADER_BYTES = new Map([
  [0x02, 12],
  [0x05, 12],
  [0x0a, 8],
  [0x0d, 8],
]);
const ZEROS = Buffer.alloc(65_536);
const READ_BYTES = 1024 * 1024;

/** The page's gap, if it is a b-tree page with anything but zeros there. */
function dirtyGapOf(page: Buffer, pageCount: number): [start: number, end: number] | undefined {
  const type = page.readUInt8(0);
  const headerBytes = HEADER_BYTES.get(type);
  // An overflow or freelist page begins with a page number. In a file of 128 GiB, that could look like a type.
  if (headerBytes === undefined || type * 2 ** 24 <= pageCount) return undefined;
  const start = headerBytes + 2 * page.readUInt16BE(3);
  const end = page.readUInt16BE(5) || 65_536;
  const isDirty = start < end && end <= page.length && ZEROS.compare(page, start, end, 0, end - start) !== 0;
  return isDirty ? [start, end] : undefined;
}

/** The database file, read and written past SQLite. */
export class UnusedSpace {
  constructor(
    private readonly file: FileHandle,
    private readonly pageSize: number,
  ) {}

  /** After each megabyte, gives the offsets of its pages that seem to need wiping. It is safe beside any write. */
  async *scan(): AsyncGenerator<number[]> {
    const { pageSize } = this;
    const pageCount = await this.pageCount();
    const chunk = Buffer.allocUnsafe(READ_BYTES);
    // The first page holds only the schema.
    for (let offset = pageSize; offset < pageCount * pageSize; offset += READ_BYTES) {
      const { bytesRead } = await this.file.read(chunk, 0, READ_BYTES, offset);
      const dirty: number[] = [];
      for (let at = 0; at + pageSize <= bytesRead; at += pageSize)
        if (dirtyGapOf(chunk.subarray(at, at + pageSize), pageCount)) dirty.push(offset + at);
      yield dirty;
    }
  }

  /**
   * Reads each page again, and zeroes its gap. Nothing else may write to the file meanwhile. A crash in the middle
   * does no harm, because only bytes that have no meaning are written.
   */
  async wipe(offsets: number[]): Promise<void> {
    const pageCount = await this.pageCount();
    const results = await Promise.allSettled(
      offsets.map(async (offset) => {
        const { buffer } = await this.file.read(Buffer.alloc(this.pageSize), 0, this.pageSize, offset);
        const gap = dirtyGapOf(buffer, pageCount);
        if (gap) await this.file.write(ZEROS, 0, gap[1] - gap[0], offset + gap[0]);
      }),
    );
    // A failure is thrown only when every write has ended, since the caller then lets SQLite write again.
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }

  sync(): Promise<void> {
    return this.file.datasync();
  }

  private async pageCount(): Promise<number> {
    return Math.ceil((await this.file.stat()).size / this.pageSize);
  }
}
