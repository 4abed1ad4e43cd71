import type { Token } from '../../lib/json-text';

export const SNIPPETS = {
  'Node.js': {
    title: 'Express',
    code: `import { ArautoSignatureError, parse } from 'arauto-sdk';

const secret = process.env.WEBHOOK_SECRET;

app.post('/webhooks', express.raw({ type: '*/*' }), async (req, res) => {
  try {
    const event = parse(req.body, req.headers, secret);
    if (!event.test) await handleOnce(event.id, event.type, event.data);
    res.sendStatus(200);
  } catch (error) {
    if (!(error instanceof ArautoSignatureError)) throw error;
    res.sendStatus(401);
  }
});`,
  },
  Python: {
    title: 'Flask',
    code: `import os

import arauto
from flask import request

@app.post("/webhooks")
def receive():
    secret = os.environ["WEBHOOK_SECRET"]
    try:
        event = arauto.parse(request.get_data(), request.headers, secret)
    except arauto.ArautoSignatureError:
        return "", 401
    if not event.test:
        handle_once(event.id, event.type, event.data)
    return "", 200`,
  },
  PHP: {
    title: 'PHP 8.2+',
    code: `use Arauto\\Exception\\SignatureException;
use Arauto\\Webhook;

try {
    $body = file_get_contents('php://input');
    $event = Webhook::parse($body, $_SERVER, getenv('WEBHOOK_SECRET'));
} catch (SignatureException) {
    http_response_code(401);
    exit;
}
if (!$event->test) {
    handleOnce($event->id, $event->type, $event->data);
}`,
  },
  '.NET': {
    title: 'ASP.NET Core',
    code: `using Arauto;

var secret = builder.Configuration["WEBHOOK_SECRET"];

app.MapPost("/webhooks", async (HttpRequest request) =>
{
    using var body = new MemoryStream();
    await request.Body.CopyToAsync(body);
    try
    {
        var webhook = Webhook.Parse(body.ToArray(), request.Headers, secret);
        if (!webhook.Test) await HandleOnceAsync(webhook);
        return Results.Ok();
    }
    catch (ArautoSignatureException)
    {
        return Results.Unauthorized();
    }
});`,
  },
};

export type Sdk = keyof typeof SNIPPETS;

const COLOURED =
  /('[^']*'|"[^"]*"|\b(?:import|from|use|using|const|var|def|async|await|try|catch|except|if|not|new|throw|return|exit)\b)/;

/** Enough for the snippets above, and meant for nothing else. */
export function highlight(code: string): Token[] {
  return code.split(COLOURED).map((text, index) => {
    if (index % 2 === 0) return { kind: 'plain', text };
    return { kind: /^['"]/.test(text) ? 'string' : 'key', text };
  });
}
