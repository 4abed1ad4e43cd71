import type { ReactNode } from 'react';
import { layOutJson, type Token } from '../lib/json-text';
import { CopyButton } from './Copy';

interface CodeProps {
  title: string;
  /** Copied exactly as given, however it is laid out. */
  text: string;
  tokenize?: (text: string) => Token[];
}

export function Code({ title, text, tokenize = layOutJson }: CodeProps): ReactNode {
  return (
    <figure className="code">
      <figcaption>
        {title}
        <CopyButton text={text} iconOnly />
      </figcaption>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <pre tabIndex={0} translate="no">
        {tokenize(text).map(({ kind, text }, position) =>
          kind === 'plain' ? (
            text
          ) : (
            <span key={position} className={`token-${kind}`}>
              {text}
            </span>
          ),
        )}
      </pre>
    </figure>
  );
}
