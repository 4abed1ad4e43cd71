using System.Threading.Channels;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Http.Features;

namespace Arauto.Tests;

internal sealed record Received(string Method, string Target, IHeaderDictionary Headers, byte[] Body);

/// <summary>
/// A mock API or a receiver. It gives its answers in turn, repeating the last, and keeps each request.
/// </summary>
internal sealed class LoopbackServer : IAsyncDisposable
{
    private readonly WebApplication app;
    private readonly Channel<Received> received = Channel.CreateUnbounded<Received>();
    private int count;

    private LoopbackServer(RequestDelegate[] answers)
    {
        var builder = WebApplication.CreateEmptyBuilder(new WebApplicationOptions());
        builder.WebHost.UseKestrelCore().UseUrls("http://127.0.0.1:0");
        app = builder.Build();
        app.Run(async context =>
        {
            using var body = new MemoryStream();
            await context.Request.Body.CopyToAsync(body);
            var headers = new HeaderDictionary(context.Request.Headers.ToDictionary(StringComparer.OrdinalIgnoreCase));
            var target = context.Features.GetRequiredFeature<IHttpRequestFeature>().RawTarget;
            var turn = Math.Min(Interlocked.Increment(ref count), answers.Length);
            await received.Writer.WriteAsync(new Received(context.Request.Method, target, headers, body.ToArray()));
            await answers[turn - 1](context);
        });
    }

    public string Url => app.Urls.Single();

    public int Count => Volatile.Read(ref count);

    public static async Task<LoopbackServer> StartAsync(params RequestDelegate[] answers)
    {
        var server = new LoopbackServer(answers);
        await server.app.StartAsync();
        return server;
    }

    public static RequestDelegate Answer(int status, string body = "", params (string Name, string Value)[] headers) =>
        context =>
        {
            context.Response.StatusCode = status;
            foreach (var (name, value) in headers)
            {
                context.Response.Headers[name] = value;
            }
            return context.Response.WriteAsync(body);
        };

    public static Task Hang(HttpContext context) => Task.Delay(Timeout.Infinite, context.RequestAborted);

    public static Task Drop(HttpContext context)
    {
        context.Abort();
        return Task.CompletedTask;
    }

    public ValueTask<Received> NextAsync() => received.Reader.ReadAsync();

    public ValueTask DisposeAsync() => app.DisposeAsync();
}
