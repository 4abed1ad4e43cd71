import { causeOf, codeOf, messageOf, SetupError } from '../core/errors.js';
import { CLASH_REMEDY } from './migrations/migrate.js';

const REMEDIES: [RegExp, string][] = [
  [
    /^SQLITE_(CORRUPT|NOTADB)/,
    'The file is damaged: restore arauto.db from a backup, and delete arauto.db-wal and arauto.db-shm.',
  ],
  [/^(SQLITE_(FULL|IOERR)|ENOSPC|53100)/, 'Check that the disk has free space.'],
  [
    /^(SQLITE_(CANTOPEN|READONLY)|EACCES|EROFS|EEXIST|ENOTDIR)/,
    '--data-dir must be a folder that this user can write to.',
  ],
  [/^42P07$/, `That table is another program's. ${CLASH_REMEDY}`],
  [/^42501$/, "Make the URL's user the owner of the database, or grant it CREATE on the schema."],
  [/^3F000$/, "Create the schema that the URL's search_path names."],
];

/** One line that says why the database cannot be used, and what to do. */
export function openFailure(error: unknown): SetupError {
  if (error instanceof SetupError) return error;
  const cause = causeOf(error);
  const remedy = REMEDIES.find(([code]) => code.test(codeOf(cause)))?.[1];
  return new SetupError(`Cannot open the database: ${messageOf(cause)}${remedy ? `. ${remedy}` : ''}`, { cause });
}
