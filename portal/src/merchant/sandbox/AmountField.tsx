import { type ReactNode, useState } from 'react';
import { t } from '../../i18n';
import { parseAmount } from '../../lib/amount';
import { formatMoney } from '../../lib/format';
import { TextField } from '../../ui/Fields';

/** The most that a BR Code can hold. */
const MAX_CENTS = 999_999_999_999;

export interface AmountInput {
  text: string;
  cents: number | null;
  error?: string;
  setText(text: string): void;
  /** Runs `action`, or marks the field. */
  submit(action: () => void): void;
}

export function useAmount(initial: string, maxCents = MAX_CENTS): AmountInput {
  const [text, setText] = useState(initial);
  const [isRefused, setRefused] = useState(false);
  const cents = parseAmount(text);
  let mistake: string | undefined;
  if (cents === null) mistake = t('Enter an amount above zero, such as 99.90.');
  else if (cents > maxCents) mistake = t('Enter at most {amount}.', { amount: formatMoney(maxCents) });
  return {
    text,
    cents,
    setText,
    error: isRefused ? mistake : undefined,
    submit(action) {
      setRefused(mistake !== undefined);
      if (!mistake) action();
    },
  };
}

export function AmountField({ amount, hint }: { amount: AmountInput; hint?: string }): ReactNode {
  return (
    <TextField
      label={t('Amount (R$)')}
      inputMode="decimal"
      value={amount.text}
      onChange={amount.setText}
      hint={hint}
      error={amount.error}
    />
  );
}
