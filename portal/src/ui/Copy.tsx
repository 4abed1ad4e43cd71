import { type ReactNode, useState } from 'react';
import { t } from '../i18n';
import { Button, type ButtonProps } from './Button';

const FEEDBACK_MS = 2000;

interface CopyButtonProps {
  text: string;
  label?: string;
  iconOnly?: boolean;
  variant?: ButtonProps['variant'];
}

export function CopyButton({ text, label = t('Copy'), iconOnly, variant }: CopyButtonProps): ReactNode {
  const [state, setState] = useState<'ready' | 'copied' | 'refused'>('ready');

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setState('copied');
    } catch {
      // Browsers keep the clipboard from plain http, and from an iframe without allow="clipboard-write".
      setState('refused');
    }
    setTimeout(() => setState('ready'), FEEDBACK_MS);
  }

  const caption = { ready: label, copied: t('Copied'), refused: t('The browser blocked copying') }[state];
  return (
    <Button variant={iconOnly ? 'quiet' : variant} icon={state === 'copied' ? 'check' : 'copy'} onClick={copy}>
      <span className={iconOnly && state !== 'refused' ? 'unseen' : undefined} aria-live="polite">
        {caption}
      </span>
    </Button>
  );
}

export function CopyableId({ value }: { value: string }): ReactNode {
  return (
    <span className="copyable">
      <code translate="no">{value}</code>
      <CopyButton text={value} label={t('Copy {value}', { value })} iconOnly />
    </span>
  );
}

export function Secret({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <figure className="secret">
      <figcaption>{label}</figcaption>
      <div>
        <code translate="no">{value}</code>
        <CopyButton text={value} />
      </div>
    </figure>
  );
}
