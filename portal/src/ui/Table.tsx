import type { ReactNode } from 'react';

export interface Column<Row> {
  header: string;
  cell(row: Row): ReactNode;
  /** Takes the spare width, and cuts long text short. */
  grow?: boolean;
  /** Keeps a long id or URL from taking the whole row. */
  clip?: boolean;
  numeric?: boolean;
  /** The narrowest screen that shows it. */
  from?: 'tablet' | 'desktop';
}

interface TableProps<Row> {
  label: string;
  rows: Row[];
  columns: (Column<Row> | false)[];
  rowKey(row: Row): string;
  empty?: ReactNode;
  /** Widens a few short columns, which would otherwise huddle at one edge. */
  roomy?: boolean;
}

function classesOf<Row>({ grow, clip, numeric, from }: Column<Row>): string {
  return [grow && 'grow', clip && 'clip', numeric && 'numeric', from && `from-${from}`].filter(Boolean).join(' ');
}

/** A link of class `row-link` in any cell makes its whole row clickable. */
export function Table<Row>({ label, rows, rowKey, empty, roomy, ...props }: TableProps<Row>): ReactNode {
  if (rows.length === 0) return empty;
  const columns = props.columns.filter((column) => column !== false);
  return (
    <table aria-label={label} className={roomy ? 'roomy' : undefined}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column.header} scope="col" className={classesOf(column)}>
              {column.header}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={rowKey(row)}>
            {columns.map((column) => (
              <td key={column.header} className={classesOf(column)}>
                {column.cell(row) ?? <span className="muted">—</span>}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
