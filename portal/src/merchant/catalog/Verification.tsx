import { type ReactNode, useEffect, useRef, useState } from 'react';
import { t } from '../../i18n';
import { useRoute } from '../../lib/router';
import { Code } from '../../ui/Code';
import { Toggles } from '../../ui/Fields';
import { Card } from '../../ui/Layout';
import { useAccount } from '../account';
import { highlight, SNIPPETS, type Stack, signingOf } from './snippets';
import type { Signing } from './snippets/snippet';

export const VERIFICATION_PAGE = '/events?show=signature';

export function Verification(): ReactNode {
  const { brand } = useAccount();
  const signing = signingOf(brand);
  const isAskedFor = useRoute().query.show === 'signature';
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // After the page has scrolled to its top.
    if (isAskedFor) requestAnimationFrame(() => element.current?.scrollIntoView());
  }, [isAskedFor]);
  return (
    <div ref={element}>
      <Card title={t('Verify the signature')}>
        <p className="muted">
          {t('Verify the raw body, before any JSON parsing. An event can arrive twice, so handle each event id once.')}
        </p>
        {signing ? (
          <>
            <Steps signing={signing} />
            <Receivers signing={signing} />
          </>
        ) : (
          <p>{t('{brand} signs in its own way. Its documentation says how to verify.', { brand: brand.name })}</p>
        )}
      </Card>
    </div>
  );
}

function Steps({ signing: { isStandard, hasLegacy, signatureHeader } }: { signing: Signing }): ReactNode {
  const steps = isStandard
    ? [
        t('The key is your secret without whsec_, decoded from base64.'),
        t('Compute HMAC-SHA256 of webhook-id, a dot, webhook-timestamp, a dot and the raw body, in base64.'),
        t('webhook-signature lists v1,SIGNATURE values between spaces. One of them must equal yours.'),
      ]
    : [
        t('Read t and each v1 from {header}: t=TIME,v1=SIGNATURE.', { header: signatureHeader }),
        t('Compute HMAC-SHA256 of t, a dot and the raw body, in hex. The key is your secret, as text.'),
        t('One v1 must equal yours. There are two during a rotation.'),
      ];
  steps.push(t('Compare in constant time, and refuse a time that is more than 5 minutes off.'));
  if (hasLegacy) steps.push(t('A header that starts with sha256= holds the HMAC of the body alone, and has no time.'));
  return (
    <ol className="steps">
      {steps.map((step) => (
        <li key={step}>{step}</li>
      ))}
    </ol>
  );
}

function Receivers({ signing }: { signing: Signing }): ReactNode {
  const [stack, setStack] = useState<Stack>('Node.js');
  const { file, command, code } = SNIPPETS[stack](signing);
  const stacks = Object.keys(SNIPPETS) as Stack[];
  return (
    <>
      <Toggles
        label={t('Programming language')}
        value={stack}
        onChange={setStack}
        options={stacks.map((name) => [name, name])}
      />
      <Code title={file} text={code} tokenize={highlight} />
      <Code title={t('Run it')} text={`WEBHOOK_SECRET=… ${command}`} />
    </>
  );
}
