import { type ComponentProps, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { refresh, TYPING_PAUSE_MS } from '../api/queries';
import { t } from '../i18n';
import { Icon } from './Icon';
import { scrollIntoSight } from './Notice';

interface Labelled {
  label: string;
  /** Keeps the label for screen readers only. */
  bare?: boolean;
  hint?: string;
  error?: string;
}

type TextProps<Tag extends 'input' | 'textarea'> = Labelled &
  Omit<ComponentProps<Tag>, 'onChange'> & { onChange(value: string): void };

/** What ties a control to its label and its note, and gives it the focus when it is refused. */
function useField<Control extends HTMLElement>({ hint, error }: Omit<Labelled, 'label'>) {
  const id = useId();
  const ref = useRef<Control>(null);
  useEffect(() => {
    if (error) ref.current?.focus();
  }, [error]);
  return { id, ref, 'aria-invalid': Boolean(error), 'aria-describedby': error || hint ? `${id}-note` : undefined };
}

function Field({ id, label, bare, hint, error, children }: Labelled & { id: string; children: ReactNode }): ReactNode {
  return (
    <div className="field">
      <label htmlFor={id} className={bare ? 'unseen' : undefined}>
        {label}
      </label>
      {children}
      <FieldNote id={`${id}-note`} hint={hint} error={error} />
    </div>
  );
}

export function TextField({ label, bare, hint, error, onChange, ...props }: TextProps<'input'>): ReactNode {
  const control = useField<HTMLInputElement>({ hint, error });
  return (
    <Field {...{ id: control.id, label, bare, hint, error }}>
      <input
        {...control}
        autoComplete="off"
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...props}
      />
    </Field>
  );
}

export function TextArea({ label, bare, hint, error, onChange, ...props }: TextProps<'textarea'>): ReactNode {
  const control = useField<HTMLTextAreaElement>({ hint, error });
  return (
    <Field {...{ id: control.id, label, bare, hint, error }}>
      <textarea
        {...control}
        rows={3}
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...props}
      />
    </Field>
  );
}

export function FieldNote({ id, hint, error }: { id?: string } & Omit<Labelled, 'label'>): ReactNode {
  if (error) {
    return (
      <p id={id} ref={scrollIntoSight} className="field-error" role="alert">
        {error}
      </p>
    );
  }
  return (
    hint && (
      <p id={id} className="hint">
        {hint}
      </p>
    )
  );
}

export type Options<T extends string> = (readonly [value: T, caption: ReactNode])[];

interface ChoiceProps<T extends string> {
  label: string;
  value: T;
  options: Options<NoInfer<T>>;
  onChange(value: NoInfer<T>): void;
}

export function Select<T extends string>({
  value,
  options,
  onChange,
  ...labels
}: ChoiceProps<T> & Labelled): ReactNode {
  const control = useField<HTMLSelectElement>(labels);
  // A link may name a value that is not on offer, such as a deleted endpoint, and the list must show that it does.
  const shown: Options<T> = options.some(([option]) => option === value) ? options : [...options, [value, value]];
  return (
    <Field id={control.id} {...labels}>
      <select {...control} value={value} onChange={(event) => onChange(event.target.value as T)}>
        {shown.map(([option, caption]) => (
          <option key={option} value={option}>
            {caption}
          </option>
        ))}
      </select>
    </Field>
  );
}

/** One choice among a few, all in sight. */
export function Toggles<T extends string>({
  label,
  value,
  options,
  onChange,
  look = 'segments',
}: ChoiceProps<T> & { look?: 'segments' | 'tiles' }): ReactNode {
  return (
    <fieldset className={look} aria-label={label}>
      {options.map(([option, caption]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {caption}
        </button>
      ))}
    </fieldset>
  );
}

interface CheckboxProps {
  checked: boolean;
  /** For a group of which only some are ticked. */
  partly?: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
  children: ReactNode;
}

export function Checkbox({ checked, partly = false, disabled, onChange, children }: CheckboxProps): ReactNode {
  return (
    <label className="checkbox">
      <input
        type="checkbox"
        ref={(input) => {
          if (input) input.indeterminate = partly && !checked;
        }}
        checked={checked}
        disabled={disabled}
        onChange={(event) => onChange(event.target.checked)}
      />
      <span>{children}</span>
    </label>
  );
}

interface SearchProps {
  label: string;
  value: string;
  onSearch(value: string): void;
}

/** Searches once the typing pauses, and again on Enter. It follows `value` when something else changes it. */
export function Search({ label, value, onSearch }: SearchProps): ReactNode {
  const [draft, setDraft] = useState(value);
  const [followed, setFollowed] = useState(value);
  if (value !== followed) {
    setFollowed(value);
    if (value !== draft.trim()) setDraft(value);
  }
  useEffect(() => {
    if (draft.trim() === value) return;
    const timer = setTimeout(() => onSearch(draft.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft, value, onSearch]);
  return (
    <div className="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={draft}
        onChange={(event) => setDraft(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return;
          event.preventDefault();
          onSearch(draft.trim());
          refresh();
        }}
      />
    </div>
  );
}

interface DayFieldProps {
  label: string;
  value: string;
  /** Gets an empty day while the field is cleared or half typed. */
  onChange(day: string): void;
}

/** It keeps what is half typed, even if its owner holds on to the last whole day. `max` ends the year at four digits. */
export function DayField({ label, value, onChange }: DayFieldProps): ReactNode {
  const [isHalfTyped, setHalfTyped] = useState(false);
  return (
    <TextField
      type="date"
      max="9999-12-31"
      label={label}
      value={isHalfTyped ? '' : value}
      onChange={(day) => {
        setHalfTyped(!day);
        onChange(day);
      }}
      onBlur={() => setHalfTyped(false)}
    />
  );
}

interface DateRangeProps {
  from: string;
  to: string;
  onChange(changes: { from: string } | { to: string }): void;
}

export function DateRange({ from, to, onChange }: DateRangeProps): ReactNode {
  return (
    <div className="date-range">
      <DayField label={t('From')} value={from} onChange={(from) => onChange({ from })} />
      <DayField label={t('To')} value={to} onChange={(to) => onChange({ to })} />
    </div>
  );
}
