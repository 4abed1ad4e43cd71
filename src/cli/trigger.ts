import { Command, InvalidArgumentError } from 'commander';
import { SetupError } from '../core/errors.js';
import { SCENARIO_NAMES } from '../core/vocabulary.js';
import { Api, type ApiFlags, apiKeyOption, CallFailure, urlOption } from './api.js';
import { mark, paint, printable } from './terminal.js';

interface Made {
  type?: string;
  resourceId: string;
  events: { id: string; type: string }[];
}

async function make(api: Api, name: string, amount: number): Promise<Made> {
  const scenario = SCENARIO_NAMES.find((each) => each === name.toLowerCase());
  if (scenario) return api.call(`/v1/sandbox/scenarios/${scenario}`, { amount });
  return api.call<Made>('/v1/sandbox/events', { type: name, amount }).catch((error) => {
    const events = error instanceof CallFailure && /type must be one of (.*)/.exec(error.message)?.[1];
    if (!events) throw error;
    throw new SetupError(
      `The sandbox cannot make "${name}". Events: ${events}. Scenarios: ${SCENARIO_NAMES.join(', ')}.`,
    );
  });
}

async function trigger(typed: string, flags: ApiFlags & { amount: number }): Promise<void> {
  const made = await make(new Api(flags), typed.trim(), flags.amount);
  const { resourceId, type: name = typed.trim().toLowerCase() } = made;
  const events = made.events.map(({ id, type }) => ({ id, type }));
  if (flags.json) return console.log(JSON.stringify({ name, resourceId, events }));
  console.log(`Made the test resource ${paint('bold', printable(resourceId))}, which sent:`);
  for (const { id, type } of events)
    console.log(`${mark(true)} ${printable(type).padEnd(24)} ${paint('dim', printable(id))}`);
}

function cents(typed: string): number {
  if (!/^\d+$/.test(typed.trim())) throw new InvalidArgumentError('Amounts are whole cents: 1050 for R$ 10,50.');
  return Number(typed);
}

export const triggerCommand = (): Command =>
  new Command('trigger')
    .description('make test events in the sandbox')
    .argument('<name>', "an event in your account's dialect, or a scenario")
    .addOption(urlOption())
    .addOption(apiKeyOption())
    .option('--amount <cents>', 'the amount of the payment', cents, 9990)
    .option('--json', 'print the result as JSON')
    .addHelpText(
      'after',
      `
It takes a test key. The events that lead up to the one you name are sent too.

Scenarios: ${SCENARIO_NAMES.join(', ')}

Examples:
  arauto trigger charge.paid --api-key ak_test_…
  arauto trigger deposit.refunded --amount 2500
  arauto trigger kyc.approved
  arauto trigger late-payment --url https://hooks.example.com`,
    )
    .action(trigger);
