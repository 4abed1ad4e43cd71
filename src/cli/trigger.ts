import { Command, InvalidArgumentError } from 'commander';
import { SetupError } from '../core/errors.js';
import { toJson } from '../core/json.js';
import { SCENARIO_NAMES } from '../core/vocabulary.js';
import type { Brand } from '../dialects/brand.js';
import { samplesOf } from '../dialects/catalog.js';
import { Api, type ApiFlags, apiKeyOption, type FeedEvent, urlOption } from './api.js';
import { mark, paint, printable } from './terminal.js';

/** Calls the sandbox, and gives the id of the charge or payout that it made. */
type Recipe = (api: Api, amount: number) => Promise<string>;

const charge =
  (...actions: [action: string, body?: object][]): Recipe =>
  async (api, amount) => {
    const { id } = await api.call<{ id: string }>('/v1/sandbox/charges', { amount });
    for (const [action, body = {}] of actions) await api.call(`/v1/sandbox/charges/${id}/${action}`, body);
    return id;
  };

const payout =
  (outcome: string): Recipe =>
  async (api, amount) =>
    (await api.call<{ id: string }>('/v1/sandbox/payouts', { amount, outcome })).id;

const scenario =
  (name: string): Recipe =>
  async (api, amount) =>
    (await api.call<{ resourceId: string }>(`/v1/sandbox/scenarios/${name}`, { amount })).resourceId;

const wonDispute = charge(['pay'], ['dispute', { outcome: 'refunded_to_merchant' }]);

/** By scenario, and by the report that an event stands for. */
const RECIPES = new Map<string, Recipe>([
  ['charge.created', charge()],
  ['charge.paid', charge(['pay'])],
  ['charge.failed', charge(['fail'])],
  ['charge.expired', charge(['expire'])],
  ['charge.refunded', charge(['pay'], ['refund'])],
  ['payout.created', payout('paid')],
  ['payout.approved', payout('paid')],
  ['payout.paid', payout('paid')],
  ['payout.failed', payout('failed')],
  ['payout.cancelled', payout('cancelled')],
  ['med_case.created', charge(['pay'], ['dispute'])],
  ['med_case.updated', wonDispute],
  ['med.resolved', wonDispute],
  ...SCENARIO_NAMES.map((name): [string, Recipe] => [name, scenario(name)]),
]);

function recipeFor(brand: Brand, name: string): Recipe {
  const samples = samplesOf(brand, new Map());
  const recipe = RECIPES.get(samples.get(name)?.reportType ?? name);
  if (recipe) return recipe;
  const events = [...samples.values()].filter(({ retired, reportType }) => !retired && RECIPES.has(reportType));
  throw new SetupError(
    `The sandbox cannot make "${name}". Events: ${events.map((event) => event.name).join(', ')}. Scenarios: ${SCENARIO_NAMES.join(', ')}.`,
  );
}

/** The sandbox answers with resources, so the events are read from the feed, where others' may lie between them. */
async function eventsAbout(api: Api, resourceId: string, cursor: string): Promise<Pick<FeedEvent, 'id' | 'type'>[]> {
  const { data, nextCursor } = await api.feed(cursor);
  if (data.length === 0) return [];
  // Some bodies carry the id without its prefix.
  const own = data.filter(({ payload }) => toJson(payload).includes(resourceId.replace(/^\w+_/, '')));
  return [...own.map(({ id, type }) => ({ id, type })), ...(await eventsAbout(api, resourceId, nextCursor))];
}

async function trigger(typed: string, flags: ApiFlags & { amount: number }): Promise<void> {
  const name = typed.trim().toLowerCase();
  const api = new Api(flags);
  const recipe = recipeFor((await api.account()).brand, name);
  const { nextCursor } = await api.feed('now');
  const resourceId = await recipe(api, flags.amount);
  const events = await eventsAbout(api, resourceId, nextCursor);
  if (flags.json) return console.log(JSON.stringify({ name, resourceId, events }));
  console.log(`Made the test payment ${paint('bold', printable(resourceId))}, which sent:`);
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
  arauto trigger late-payment --url https://hooks.example.com`,
    )
    .action(trigger);
