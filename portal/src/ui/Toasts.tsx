import { type ReactNode, useEffect } from 'react';
import { createStore, useStore } from '../lib/store';

const SHOWN_MS = 4000;
const latest = createStore<{ text: string } | null>(null);

export function toast(text: string): void {
  latest.set({ text });
}

export function Toasts(): ReactNode {
  const shown = useStore(latest);
  useEffect(() => {
    if (!shown) return;
    const timer = setTimeout(() => latest.set(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div className="toasts" role="status">
      {shown && <p className="toast">{shown.text}</p>}
    </div>
  );
}
