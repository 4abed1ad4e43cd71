import { type ComponentProps, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { Icon } from './Icon';

interface Labelled {
  label: string;
  hint?: string;
  error?: string;
}

interface TextFieldProps extends Labelled, Omit<ComponentProps<'input'>, 'onChange'> {
  onChange(value: string): void;
}

export function TextField({ label, hint, error, onChange, ...props }: TextFieldProps): ReactNode {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (error) input.current?.focus();
  }, [error]);
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        ref={input}
        autoComplete="off"
        spellCheck={false}
        aria-invalid={Boolean(error)}
        aria-describedby={error || hint ? `${id}-note` : undefined}
        onChange={(event) => onChange(event.target.value)}
        {...props}
      />
      <FieldNote id={`${id}-note`} hint={hint} error={error} />
    </div>
  );
}

export function FieldNote({ id, hint, error }: { id?: string } & Omit<Labelled, 'label'>): ReactNode {
  if (!error && !hint) return null;
  return (
    <p id={id} className={error ? 'field-error' : 'hint'} role={error ? 'alert' : undefined}>
      {error ?? hint}
    </p>
  );
}

export type Options<T extends string> = (readonly [value: T, caption: ReactNode])[];

interface ChoiceProps<T extends string> {
  label: string;
  value: T;
  options: Options<NoInfer<T>>;
  onChange(value: NoInfer<T>): void;
}

/** `bare` keeps the label for screen readers only. */
export function Select<T extends string>({
  label,
  hint,
  error,
  value,
  options,
  onChange,
  bare,
}: ChoiceProps<T> & Labelled & { bare?: boolean }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id} className={bare ? 'unseen' : undefined}>
        {label}
      </label>
      <select
        id={id}
        value={value}
        aria-describedby={error || hint ? `${id}-note` : undefined}
        onChange={(event) => onChange(event.target.value as T)}
      >
        {options.map(([option, caption]) => (
          <option key={option} value={option}>
            {caption}
          </option>
        ))}
      </select>
      <FieldNote id={`${id}-note`} hint={hint} error={error} />
    </div>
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
  onChange(checked: boolean): void;
  children: ReactNode;
}

export function Checkbox({ checked, partly = false, onChange, children }: CheckboxProps): ReactNode {
  return (
    <label className="checkbox">
      <input
        type="checkbox"
        ref={(input) => {
          if (input) input.indeterminate = partly && !checked;
        }}
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      <span>{children}</span>
    </label>
  );
}

const TYPING_PAUSE_MS = 250;

interface SearchProps {
  label: string;
  value: string;
  onSearch(value: string): void;
}

/** Searches once the typing pauses, and follows `value` when something else changes it. */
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
      />
    </div>
  );
}
