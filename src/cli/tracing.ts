import type { Logger } from 'pino';
import type { Tracing } from '../core/tracing.js';

/** Loads OpenTelemetry's SDK only if its standard variables ask for traces. */
export async function tracingIfAsked(env: NodeJS.ProcessEnv, log: Logger): Promise<Tracing | undefined> {
  const read = (name: string) => env[`OTEL_${name}`]?.trim().toLowerCase();
  const endpoint = read('EXPORTER_OTLP_TRACES_ENDPOINT') || read('EXPORTER_OTLP_ENDPOINT');
  if (!endpoint || read('SDK_DISABLED') === 'true' || read('TRACES_EXPORTER') === 'none') return undefined;
  // The exporter would say nothing, and send the spans to its default address.
  if (!/^https?:$/.test(URL.parse(endpoint)?.protocol ?? '')) {
    log.warn('Traces are off. Set OTEL_EXPORTER_OTLP_ENDPOINT to a whole URL, such as http://collector:4318.');
    return undefined;
  }
  const protocol = read('EXPORTER_OTLP_TRACES_PROTOCOL') || read('EXPORTER_OTLP_PROTOCOL') || 'http/protobuf';
  return (await import('../core/opentelemetry.js')).startTracing(protocol, log);
}
