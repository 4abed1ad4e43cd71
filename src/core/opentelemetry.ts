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
import { messageOf } from './errors.js';
import type { Tracing } from './tracing.js';

// This file is imported only when traces are asked for. The SDK reads its own OTEL_* variables.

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

async function exporterFor(protocol: string): Promise<SpanExporter | undefined> {
  if (protocol === 'http/protobuf')
    return new (await import('@opentelemetry/exporter-trace-otlp-proto')).OTLPTraceExporter();
  if (protocol === 'http/json')
    return new (await import('@opentelemetry/exporter-trace-otlp-http')).OTLPTraceExporter();
  return undefined;
}

export async function startTracing(protocol: string, log: Logger): Promise<Tracing | undefined> {
  const exporter = await exporterFor(protocol);
  // A cluster may set these variables for every program, so one that we cannot follow must not stop the server.
  if (!exporter) {
    log.warn(
      "Traces are off. Set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf or http/json, with the collector's HTTP port.",
    );
    return undefined;
  }
  const warn = (error: unknown) => log.warn({ cause: messageOf(error) }, 'traces could not be exported');
  setGlobalErrorHandler(warn);
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'arauto' }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(exporter)],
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
