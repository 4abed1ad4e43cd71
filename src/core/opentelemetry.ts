import {
  type Context,
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import { setGlobalErrorHandler, W3CTraceContextPropagator } from '@opentelemetry/core';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-base';
import type { Logger } from 'pino';
import { messageOf, SetupError } from './errors.js';
import type { Tracing } from './tracing.js';

// Only `serve` imports this file, and only when traces are asked for. The SDK reads its own OTEL_* variables.

const propagator = new W3CTraceContextPropagator();

const contextOf = (traceparent: string | undefined): Context =>
  propagator.extract(ROOT_CONTEXT, { traceparent }, defaultTextMapGetter);

function traceparentOf(span: Span): string {
  const carrier = { traceparent: '' };
  propagator.inject(trace.setSpan(ROOT_CONTEXT, span), carrier, defaultTextMapSetter);
  return carrier.traceparent;
}

function end(span: Span, errorCode: string | undefined, at?: number): void {
  if (errorCode) span.setAttribute('error.type', errorCode).setStatus({ code: SpanStatusCode.ERROR });
  span.end(at);
}

async function exporterFor(protocol: string): Promise<SpanExporter> {
  if (protocol === 'http/protobuf')
    return new (await import('@opentelemetry/exporter-trace-otlp-proto')).OTLPTraceExporter();
  if (protocol === 'http/json')
    return new (await import('@opentelemetry/exporter-trace-otlp-http')).OTLPTraceExporter();
  throw new SetupError(
    "OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf or http/json. Use the collector's HTTP port, usually 4318.",
  );
}

export async function startTracing(protocol: string, log: Logger): Promise<Tracing> {
  const warn = (error: unknown) => log.warn({ cause: messageOf(error) }, 'traces could not be exported');
  setGlobalErrorHandler(warn);
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'arauto' }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(await exporterFor(protocol))],
  });
  const tracer = provider.getTracer('arauto');
  return {
    startReport(traceparent) {
      const report = tracer.startSpan('report', { kind: SpanKind.SERVER }, contextOf(traceparent));
      const commit = tracer.startSpan('commit', { kind: SpanKind.PRODUCER }, trace.setSpan(ROOT_CONTEXT, report));
      return {
        traceparent: traceparentOf(commit),
        end(attributes, errorCode) {
          end(commit, errorCode);
          end(report.setAttributes(attributes), errorCode);
        },
      };
    },
    recordAttempt({ traceparent, startedAt, endedAt, attributes, errorCode }) {
      const options = { kind: SpanKind.CLIENT, startTime: startedAt, attributes };
      end(tracer.startSpan('attempt', options, contextOf(traceparent)), errorCode, endedAt);
    },
    close: () => provider.shutdown().catch(warn),
  };
}
