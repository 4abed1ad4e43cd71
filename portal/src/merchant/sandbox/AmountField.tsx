import { type ReactNode, useState } from 'react';
import { t } from '../../i18n';
import { parseAmount } from '../../lib/amount';
import { TextField } from '../../ui/Fields';

export interface AmountInput {
  text: string;
  isRefused: boolean;
  setText(text: string): void;
  /** Runs `action` with the cents, or marks the field. */
  submit(action: (cents: number) => void): void;
}

export function useAmount(initial: string): AmountInput {
  const [text, setText] = useState(initial);
  const [wasSubmitted, setSubmitted] = useState(false);
  const cents = parseAmount(text);
  return {
    text,
    setText,
    isRefused: wasSubmitted && cents === null,
    submit(action) {
      setSubmitted(cents === null);
      if (cents !== null) action(cents);
    },
  };
}

export function AmountField({ amount, error }: { amount: AmountInput; error?: string }): ReactNode {
  return (
    <TextField
      label={t('Amount (R$)')}
      inputMode="decimal"
      value={amount.text}
      onChange={amount.setText}
      error={amount.isRefused ? t('Enter an amount above zero, such as 99.90.') : error}
    />
  );
}
