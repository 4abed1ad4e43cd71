import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import { createStore, useStore } from '../lib/store';
import { Icon, type IconName } from './Icon';

const DOUBLE_CLICK_MS = 400;

// The second half of a double click lands on whatever is under the pointer by then: the same button, or one that the
// first half brought up. So after a click or tap on any button, all of them rest for a moment.
const isResting = createStore(false);
let lastClickAt = -Infinity;

function isTailOfDoubleClick({ detail, timeStamp }: MouseEvent): boolean {
  const isByKeyboard = detail === 0;
  if (isByKeyboard) return false;
  if (detail > 1 || timeStamp - lastClickAt < DOUBLE_CLICK_MS) return true;
  lastClickAt = timeStamp;
  isResting.set(true);
  setTimeout(() => isResting.set(false), DOUBLE_CLICK_MS);
  return false;
}

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'danger' | 'quiet' | 'plain';
  icon?: IconName;
  /** Ignores clicks, but keeps the keyboard's focus, which `disabled` would drop. */
  busy?: boolean;
}

export function Button({ variant = 'plain', icon, busy, children, onClick, ...props }: ButtonProps): ReactNode {
  const isInert = useStore(isResting) || busy;
  return (
    <button
      type="button"
      className={`button ${variant}`}
      aria-disabled={isInert || undefined}
      onClick={(event) => (busy || isTailOfDoubleClick(event) ? event.preventDefault() : onClick?.(event))}
      // A key that is held down would press this button, and then whichever gets the focus.
      onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
      {...props}
    >
      {busy ? <span className="spinner" /> : icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
