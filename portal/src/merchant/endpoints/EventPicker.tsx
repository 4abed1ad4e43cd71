import type { ReactNode } from 'react';
import { t } from '../../i18n';
import { byFamily, describeEvent } from '../../i18n/events';
import { Checkbox, FieldNote } from '../../ui/Fields';
import { Badge } from '../../ui/Notice';
import { Loaded } from '../../ui/States';
import { useCatalog } from '../account';

interface EventPickerProps {
  chosen: string[];
  onChange(chosen: string[]): void;
  /** Those that the endpoint already has: no other can be chosen. */
  retired: [name: string, replacement: string][];
  error?: string;
}

export function EventPicker({ chosen, onChange, retired, error }: EventPickerProps): ReactNode {
  const catalog = useCatalog();
  const box = (names: string[], caption: ReactNode): ReactNode => (
    <Checkbox
      key={names.join()}
      checked={names.every((name) => chosen.includes(name))}
      partly={names.some((name) => chosen.includes(name))}
      onChange={(checked) => onChange([...chosen.filter((name) => !names.includes(name)), ...(checked ? names : [])])}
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
              </div>
            </div>
          ))
        }
      </Loaded>
    </fieldset>
  );
}
