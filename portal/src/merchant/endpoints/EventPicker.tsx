import type { ReactNode } from 'react';
import type { CatalogEntry } from '../../api/types';
import { t } from '../../i18n';
import { byFamily, describeEvent } from '../../i18n/events';
import { Checkbox, FieldNote } from '../../ui/Fields';
import { Badge } from '../../ui/Notice';
import { Loaded } from '../../ui/States';
import { useCatalog } from '../account';
import { isUnderWildcard } from './subscription';

interface EventPickerProps {
  value: string[];
  onChange(chosen: string[]): void;
  /** Those that the endpoint already has: no other can be chosen. */
  retired: [name: string, replacement: string][];
  error?: string;
}

/** One for each prefix that several of the events share. */
function wildcardsOf(entries: CatalogEntry[]): string[] {
  const wildcards = entries.flatMap(({ name }) => (name.includes('.') ? name.replace(/\..*/, '.*') : []));
  return [...new Set(wildcards.filter((each, position) => wildcards.indexOf(each) !== position))];
}

export function EventPicker({ value: chosen, onChange, retired, error }: EventPickerProps): ReactNode {
  const catalog = useCatalog();
  const isCovered = (name: string): boolean => isUnderWildcard(chosen, name) && !retired.some(([old]) => old === name);
  const wildcard = (name: string, hint: string): ReactNode =>
    box(
      [name],
      <>
        <code>{name}</code> <span className="hint">{hint}</span>
      </>,
    );
  const box = (names: string[], caption: ReactNode): ReactNode => (
    <Checkbox
      key={names.join()}
      checked={names.every((name) => chosen.includes(name) || isCovered(name))}
      partly={names.some((name) => chosen.includes(name) || isCovered(name))}
      disabled={names.every(isCovered)}
      onChange={(checked) =>
        onChange([...chosen.filter((name) => !names.includes(name)), ...(checked ? names : [])].sort())
      }
    >
      {caption}
    </Checkbox>
  );
  const retiredBoxes = retired.map(([name, replacement]) =>
    box(
      [name],
      <>
        <code>{name}</code> <Badge tone="warn">{t('Retired')}</Badge>
        <span className="hint">{t('Replaced by {replacement}.', { replacement })}</span>
      </>,
    ),
  );

  return (
    <fieldset className="event-picker">
      <legend>{t('Events')}</legend>
      <FieldNote error={error} />
      {retired.length > 0 && (
        <div className="event-family">
          {box(
            retired.map(([name]) => name),
            t('Retired names'),
          )}
          <div>{retiredBoxes}</div>
        </div>
      )}
      <Loaded query={catalog}>
        {(entries) =>
          byFamily(entries).map(([family, members]) => (
            <div key={family} className="event-family">
              {box(
                members.map(({ name }) => name),
                family,
              )}
              <div>
                {members.map((entry) =>
                  box(
                    [entry.name],
                    <>
                      <code>{entry.name}</code> <span className="hint">{describeEvent(entry)}</span>
                    </>,
                  ),
                )}
                {wildcardsOf(members).map((name) => wildcard(name, t('All of this kind, future ones too.')))}
              </div>
            </div>
          ))
        }
      </Loaded>
      {wildcard('*', t('Every event, future ones too.'))}
    </fieldset>
  );
}
