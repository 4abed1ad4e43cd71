import type { FastifyRequest } from 'fastify';
import type { Context } from '../../context.js';
import { ApiError } from '../../core/errors.js';
import { toJson } from '../../core/json.js';
import { Pace } from '../../core/pace.js';
import { type Command, type CommandResult, reportCommand } from '../../publishing/commands.js';
import { refusalCommand } from '../../publishing/refusals.js';
import { readReport } from '../../publishing/report.js';
import { ReportBody } from '../../publishing/report-schema.js';
import { tooManyReports } from '../long-batch.js';
import { tooLarge } from '../refusals.js';
import { type Route, route } from '../route.js';
import { Batch, BatchResult, ReportResult } from '../schemas/admin.js';

export function reportRoutes(context: Context): Route[] {
  const { limits } = context.config;
  const { reportBytes } = limits;

  async function check(sent: unknown): Promise<Command | ApiError> {
    try {
      return reportCommand(await readReport(context, sent));
    } catch (error) {
      if (!(error instanceof ApiError) || error.statusCode >= 500) throw error;
      const noting = await refusalCommand(context.tenantCache, sent, error);
      return noting ?? error;
    }
  }

  async function submit(command: Command, bytes: number, request: FastifyRequest): Promise<CommandResult> {
    const { publisher, tracing } = context;
    if (!tracing || command.action !== 'report') return publisher.submit(command, bytes);
    const trace = tracing.startReport(String(request.headers.traceparent ?? ''));
    const result = await publisher.submit({ ...command, traceparent: trace.traceparent }, bytes);
    const attributes = { 'arauto.request.id': request.id, 'arauto.report.type': command.report.content.type };
    if (result instanceof ApiError) trace.end(attributes, result.code);
    else trace.end({ ...attributes, 'arauto.report.outcome': result.outcome });
    return result;
  }

  async function publish(checked: Command | ApiError, bytes: number, request: FastifyRequest): Promise<CommandResult> {
    const stored = checked instanceof ApiError ? checked : await submit(checked, bytes, request);
    // A report that failed its checks is refused for that, even if the timeline's note of it could not be stored.
    const result = 'refusal' in checked ? checked.refusal : stored;
    context.metrics.reports.inc({ outcome: result instanceof ApiError ? 'rejected' : result.outcome });
    return result;
  }

  return [
    route({
      id: 'publishReport',
      roles: ['publisher'],
      unknownFields: 'ignore',
      method: 'POST',
      path: '/admin/v1/events',
      access: 'admin',
      summary: 'Report what happened to a payment',
      body: ReportBody,
      ownCheck: true,
      sizeLimit: 'reportBytes',
      status: 202,
      answer: ReportResult,
      async handle({ body, request }) {
        const result = await publish(await check(body), (request.body as Buffer | undefined)?.length ?? 0, request);
        if (result instanceof ApiError) throw result;
        return result;
      },
    }),
    route({
      id: 'publishBatch',
      roles: ['publisher'],
      unknownFields: 'ignore',
      method: 'POST',
      path: '/admin/v1/events/batch',
      access: 'admin',
      summary: 'Send several reports, which apply in order',
      body: Batch,
      sizeLimit: 'batchBytes',
      status: 202,
      answer: BatchResult,
      async handle({ body: { events }, request }) {
        if (events.length > limits.batchReports) throw tooManyReports(limits);
        const allBytes = (request.body as Buffer).length;
        const pace = new Pace();
        const checked: [report: Command | ApiError, bytes: number][] = [];
        for (const sent of events) {
          const bytes = allBytes > reportBytes ? Buffer.byteLength(toJson(sent)) : allBytes / events.length;
          checked.push([bytes > reportBytes ? tooLarge('The report', reportBytes) : await check(sent), bytes]);
          if (allBytes > reportBytes) await pace.after(bytes);
        }
        const results = await Promise.all(checked.map(([report, bytes]) => publish(report, bytes, request)));
        // A sender that sees 202 may take a rejection as final. If nothing was stored, the status tells it to try again.
        // A dialect's failure is about its one report, and stays in that report's result.
        const fault = results.find(
          (result) => result instanceof ApiError && result.statusCode >= 500 && result.code !== 'DIALECT_FAILED',
        );
        if (fault && results.every((result) => result instanceof ApiError)) throw fault;
        return {
          results: results.map((result) =>
            result instanceof ApiError ? { outcome: 'rejected' as const, error: result.toBody(request.id) } : result,
          ),
        };
      },
    }),
  ];
}
