import { useState } from 'react';

export interface Draft<Fields> {
  values: Fields;
  /** Only what the person has changed, so that saving cannot undo what someone else changed meanwhile. */
  changes: Partial<Fields>;
  /** The `value` and `onChange` of one field. */
  bind<Name extends keyof Fields>(name: Name): { value: Fields[Name]; onChange(value: Fields[Name]): void };
}

/** A form's fields. `stored` is read once, when the form opens; `proposed` counts as already typed. */
export function useDraft<Fields extends object>(stored: Fields, proposed: Partial<Fields> = {}): Draft<Fields> {
  const [initial] = useState(stored);
  const [values, setValues] = useState({ ...stored, ...proposed });
  const changed = Object.entries(values).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(initial[name as keyof Fields]),
  );
  return {
    values,
    changes: Object.fromEntries(changed) as Partial<Fields>,
    bind: (name) => ({ value: values[name], onChange: (value) => setValues((now) => ({ ...now, [name]: value })) }),
  };
}
