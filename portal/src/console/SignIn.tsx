import { type ReactNode, useState } from 'react';
import { ApiError, request } from '../api/client';
import { useAction } from '../api/queries';
import { adminKey } from '../api/session';
import { t } from '../i18n';
import { Button } from '../ui/Button';
import { TextField } from '../ui/Fields';
import { Refusal } from '../ui/Notice';
import { Gate } from '../ui/Shell';

export function SignIn(): ReactNode {
  const [typed, setTyped] = useState('');
  const signIn = useAction(async (key: string) => {
    // fetch would throw on what a header cannot hold, and that would read as a network fault.
    if (!/^[ -~]+$/.test(key)) throw new ApiError(401);
    await request(['GET', '/admin/v1/me'], { headers: { authorization: `Bearer ${key}` } });
    adminKey.set(key);
  });
  const isWrongKey = signIn.error?.status === 401;
  return (
    <Gate icon="lock" title={t('Operator console')}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          signIn.run(typed.trim());
        }}
      >
        <TextField
          type="password"
          label={t('Admin key')}
          value={typed}
          onChange={setTyped}
          hint={t('The admin key or a staff key. It is kept in this tab only, until you close it.')}
          error={isWrongKey ? t('This is not an admin key of this server.') : undefined}
        />
        {!isWrongKey && (
          <Refusal
            error={signIn.error}
            reasons={{ ROUTE_NOT_FOUND: t('The console is served on the admin port only.') }}
          />
        )}
        <Button type="submit" variant="primary" busy={signIn.isPending}>
          {t('Sign in')}
        </Button>
      </form>
    </Gate>
  );
}
