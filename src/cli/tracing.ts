import type { Logger } from 'pino';
import type { Tracing } from '../core/tracing.js';

/** Loads OpenTelemetry's SDK only if its standard variables ask for traces. */
export async function tracingIfAsked(env: NodeJS.ProcessEnv, log: Logger): Promise<Tracing | undefined> {
  const read = (name: string) => env[`OTEL_${name}`]?.trim().toLowerCase();
  const isAsked = read('EXPORTER_OTLP_TRACES_ENDPOINT') || read('EXPORTER_OTLP_ENDPOINT');
  if (!isAsked || read('SDK_DISABLED') === 'true' || read('TRACES_EXPORTER') === 'none') return undefined;
  const protocol = read('EXPORTER_OTLP_TRACES_PROTOCOL') || read('EXPORTER_OTLP_PROTOCOL') || 'http/protobuf';
  return (await import('../core/opentelemetry.js')).startTracing(protocol, log);
}
