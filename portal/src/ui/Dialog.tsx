import { type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { useWrite } from '../api/queries';
import { t } from '../i18n';
import { Button } from './Button';
import { Secret } from './Copy';
import { Notice, Refusal } from './Notice';

interface DialogProps {
  title: string;
  onClose(): void;
  /** Without it the dialog only informs, and has a single button. */
  submit?: { label: string; run(): void; busy?: boolean; danger?: boolean };
  closeLabel?: string;
  /** Stays in sight above the buttons while the body scrolls. */
  pinned?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

export function Dialog({ title, onClose, submit, closeLabel, pinned, wide, children }: DialogProps): ReactNode {
  const titleId = useId();
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    // Chromium would give the focus to the body itself, when that is long enough to scroll.
    dialog?.querySelector<HTMLElement>('input, select')?.focus();
    return () => dialog?.close();
  }, []);

  return (
    <dialog ref={element} className={wide ? 'wide' : undefined} aria-labelledby={titleId} onCancel={onClose}>
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          submit?.run();
        }}
      >
        <h2 id={titleId}>{title}</h2>
        <div className="dialog-body stack">{children}</div>
        <div className="dialog-pinned">{pinned}</div>
        <div className="dialog-buttons">
          <Button variant={submit ? 'plain' : 'primary'} onClick={onClose}>
            {closeLabel ?? (submit ? t('Cancel') : t('Close'))}
          </Button>
          {submit && (
            <Button type="submit" variant={submit.danger ? 'danger' : 'primary'} busy={submit.busy}>
              {submit.label}
            </Button>
          )}
        </div>
      </form>
    </dialog>
  );
}

interface ConfirmProps {
  title: string;
  label: string;
  danger?: boolean;
  action(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

export function Confirm({ title, label, danger, action, onClose, children }: ConfirmProps): ReactNode {
  const write = useWrite(action, onClose);
  return (
    <Dialog title={title} onClose={onClose} submit={{ label, danger, run: write.mutate, busy: write.isPending }}>
      {children}
      <Refusal error={write.error} />
    </Dialog>
  );
}

interface ShownOnceProps {
  title: string;
  secrets: [label: string, value: string][];
  onClose(): void;
  children?: ReactNode;
}

export function ShownOnce({ title, secrets, onClose, children }: ShownOnceProps): ReactNode {
  return (
    <Dialog title={title} onClose={onClose} closeLabel={t('I have saved it')}>
      {children}
      {secrets.map(([label, value]) => (
        <Secret key={label} label={label} value={value} />
      ))}
      <Notice tone="warn">{t('Save it now. It will not be shown again.')}</Notice>
    </Dialog>
  );
}
