import type { Brand } from '../../../api/types';
import type { Token } from '../../../lib/json-text';
import { dotnet } from './dotnet';
import { express, node } from './node';
import { php } from './php';
import { python } from './python';
import type { Signing } from './snippet';

export const SNIPPETS = { 'Node.js': node, Express: express, Python: python, PHP: php, '.NET': dotnet };
export type Stack = keyof typeof SNIPPETS;

/** Nothing for a gateway's own dialect, whose signature only the gateway can describe. */
export function signingOf({ dialect, signatureHeader, testHeader }: Brand): Signing | undefined {
  if (!['moonip', 'moneyfly', 'standard'].includes(dialect)) return undefined;
  return { isStandard: dialect === 'standard', hasLegacy: dialect === 'moonip', signatureHeader, testHeader };
}

const COLOURED =
  /((?:\/\/|#) .*|'[^'\n]*'|"[^"\n]*"|\b(?:import|from|using|const|var|def|class|function|static|async|await|if|not|for|foreach|in|new|return|exit)\b)/;

/** Enough for these snippets, and meant for nothing else. */
export function highlight(code: string): Token[] {
  return code.split(COLOURED).map((text, index) => {
    if (index % 2 === 0) return { kind: 'plain', text };
    if (/^[/#]/.test(text)) return { kind: 'comment', text };
    return { kind: /^['"]/.test(text) ? 'string' : 'key', text };
  });
}
