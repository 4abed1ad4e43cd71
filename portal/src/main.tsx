import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './App';
import { queryClient } from './api/queries';
import { adoptLinkToken, findSession } from './api/session';
import { keepFocus } from './lib/focus';
import { surviveTranslators } from './lib/translators';
import './styles/base.css';
import './styles/shell.css';
import './styles/controls.css';
import './styles/content.css';
import './styles/screens.css';

adoptLinkToken();
// Opening another link in the same tab changes only the fragment, which loads no page.
addEventListener('hashchange', () => {
  if (adoptLinkToken()) queryClient.clear();
});

const root = document.getElementById('root') as HTMLElement;
surviveTranslators(root);
keepFocus(root);
findSession().then(() =>
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  ),
);
