import type { FastifyRequest } from 'fastify';
import type { Context } from '../../context.js';
import { ApiError, pastLimit } from '../../core/errors.js';
import { toJson } from '../../core/json.js';
import { type Command, type CommandResult, reportCommand } from '../../publishing/commands.js';
import { refusalCommand } from '../../publishing/refusals.js';
import { readReport } from '../../publishing/report.js';
import { ReportBody } from '../../publishing/report-schema.js';
import { tooLarge } from '../refusals.js';
import { type Route, route } from '../route.js';
import { Batch, BatchResult, ReportResult } from '../schemas/admin.js';

export function reportRoutes(context: Context): Route[] {
  const { reportBytes, batchReports } = context.config.limits;

  async function check(sent: unknown, mayBeLarge = false): Promise<Command | ApiError> {
    try {
      if (mayBeLarge && Buffer.byteLength(toJson(sent)) > reportBytes) return tooLarge('The report', reportBytes);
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
        if (events.length > batchReports)
          throw pastLimit('events', `has more than the limit of ${batchReports} reports`);
        const bytes = (request.body as Buffer).length;
        const reports: (Command | ApiError)[] = [];
        for (const sent of events) reports.push(await check(sent, bytes > reportBytes));
        const results = await Promise.all(reports.map((report) => publish(report, bytes / events.length, request)));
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
