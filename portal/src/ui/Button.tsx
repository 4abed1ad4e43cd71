import type { ComponentProps, ReactNode } from 'react';
import { Icon, type IconName } from './Icon';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'danger' | 'quiet' | 'plain';
  icon?: IconName;
  /** Ignores clicks, but keeps the keyboard's focus, which `disabled` would drop. */
  busy?: boolean;
}

export function Button({ variant = 'plain', icon, busy, children, onClick, ...props }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`button ${variant}`}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...props}
    >
      {busy ? <span className="spinner" /> : icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
