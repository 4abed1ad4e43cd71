import { lazy, type ReactNode, Suspense, useLayoutEffect } from 'react';
import { portalToken } from './api/session';
import { language } from './i18n';
import { useRoute } from './lib/router';
import { useStore } from './lib/store';
import { theme } from './lib/theme';
import { Portal } from './merchant/Portal';
import { CrashGuard } from './ui/CrashGuard';
import { ShownOnce } from './ui/ShownOnce';
import { Toasts } from './ui/Toasts';

const Console = lazy(() => import('./console/Console'));

export function App(): ReactNode {
  // Read at the root, so that a new language renders every `t()` below again.
  const chosenLanguage = useStore(language);
  const chosenTheme = useStore(theme);
  const token = useStore(portalToken);
  const { segments } = useRoute();

  useLayoutEffect(() => {
    document.documentElement.lang = chosenLanguage;
    document.documentElement.dataset.theme = chosenTheme;
  }, [chosenLanguage, chosenTheme]);

  return (
    <>
      <CrashGuard>
        <Suspense>{segments[0] === 'console' ? <Console /> : <Portal key={token} />}</Suspense>
      </CrashGuard>
      <ShownOnce />
      <Toasts />
    </>
  );
}
