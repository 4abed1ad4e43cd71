import { type ReactNode, useEffect, useId, useLayoutEffect, useRef } from 'react';
import type { Call } from '../api/client';
import { useWrite, type Write } from '../api/queries';
import { t } from '../i18n';
import type { Reasons } from '../i18n/errors';
import { Button } from './Button';
import { Refusal } from './Notice';

interface Submit {
  label: string;
  /** While it runs the dialog cannot be closed, since the change would happen all the same. Its refusal shows. */
  write: Write;
  /** In place of `write.run`, for a form that checks itself first. */
  run?(): void;
  danger?: boolean;
  disabled?: boolean;
  /** The fields that show their own errors. */
  fields?: string[];
  reasons?: Reasons;
}

interface DialogProps {
  title: string;
  onClose(): void;
  /** Without it the dialog only informs, and has a single button. */
  submit?: Submit;
  closeLabel?: string;
  /** Only its button closes it: not Escape, and not leaving the page unasked. */
  insistent?: boolean;
  /** Stays in sight above the buttons while the body scrolls. */
  pinned?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

export function Dialog(props: DialogProps): ReactNode {
  const { title, onClose, submit, closeLabel, insistent, pinned, wide, children } = props;
  const titleId = useId();
  const element = useRef<HTMLDialogElement>(null);
  const isBusy = submit?.write.isPending;
  const isHeld = insistent || isBusy;
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    // Chromium would give the focus to the body itself, when that is long enough to scroll.
    dialog?.querySelector<HTMLElement>('input, select, textarea, button')?.focus();
    return () => dialog?.close();
  }, []);
  useEffect(() => {
    if (!isHeld) return;
    const ask = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', ask);
    return () => removeEventListener('beforeunload', ask);
  }, [isHeld]);

  return (
    <dialog
      ref={element}
      className={wide ? 'wide' : undefined}
      aria-labelledby={titleId}
      closedby={isHeld ? 'none' : 'closerequest'}
      onCancel={(event) => (isHeld ? event.preventDefault() : onClose())}
      // A browser without `closedby` lets a second Escape through.
      onClose={() => isHeld && element.current?.isConnected && element.current.showModal()}
    >
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          (submit?.run ?? submit?.write.run)?.();
        }}
      >
        <h2 id={titleId}>{title}</h2>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <div className="dialog-body stack" tabIndex={0}>
          {children}
        </div>
        <div className="dialog-pinned">
          {pinned}
          {submit && <Refusal error={submit.write.error} fields={submit.fields} reasons={submit.reasons} />}
        </div>
        <div className="dialog-buttons">
          <Button variant={submit ? 'plain' : 'primary'} disabled={isBusy} onClick={onClose}>
            {closeLabel ?? (submit ? t('Cancel') : t('Close'))}
          </Button>
          {submit && (
            <Button
              type="submit"
              variant={submit.danger ? 'danger' : 'primary'}
              busy={isBusy}
              disabled={submit.disabled}
            >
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
  call: Call;
  onDone?(): void;
  onClose(): void;
  children: ReactNode;
}

export function Confirm({ title, label, danger, call, onDone, onClose, children }: ConfirmProps): ReactNode {
  const write = useWrite(
    () => call,
    () => {
      onClose();
      onDone?.();
    },
  );
  return (
    <Dialog title={title} onClose={onClose} submit={{ label, danger, write }}>
      {children}
    </Dialog>
  );
}
