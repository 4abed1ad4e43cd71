using System.Net.Http.Headers;
using System.Text;
using System.Text.Json;

namespace Arauto;

/// <summary>Sends calls: authentication, timeouts and the retries of safe ones.</summary>
internal sealed class Transport
{
    private static readonly TimeSpan LongestRetryAfter = TimeSpan.FromSeconds(60);
    private static readonly TimeSpan LongestTimeout = TimeSpan.FromDays(1);
    private static readonly ProductInfoHeaderValue UserAgent =
        new("arauto-dotnet", typeof(Transport).Assembly.GetName().Version?.ToString(3));

    // One pool for every client. Connections are renewed so that a change of DNS is noticed.
    private static readonly HttpClient SharedClient = new(new SocketsHttpHandler
    {
        AllowAutoRedirect = false,
        UseCookies = false,
        PooledConnectionLifetime = TimeSpan.FromMinutes(2),
    })
    {
        Timeout = Timeout.InfiniteTimeSpan,
    };

    private readonly ArautoClientOptions options;
    private readonly Uri apiRoot;
    private readonly string apiKey;
    private readonly string? idempotencyKey;

    public Transport(ArautoClientOptions options, string? idempotencyKey)
    {
        this.options = options;
        this.idempotencyKey = idempotencyKey;
        apiRoot = Urls.ApiRoot(options.BaseUrl);
        apiKey = options.ApiKey?.Trim() ?? "";
        if (apiKey.Length == 0 || apiKey.AsSpan().ContainsAnyExceptInRange('!', '~'))
        {
            throw new ArautoConfigurationException("ApiKey must be the key alone, such as ak_test_…, with no spaces.");
        }
        if (options.Timeout <= TimeSpan.Zero || options.Timeout > LongestTimeout)
        {
            throw new ArautoConfigurationException("Timeout must be more than zero, and at most a day.");
        }
        if (options.MaxRetries < 0)
        {
            throw new ArautoConfigurationException("MaxRetries must be 0 or more.");
        }
    }

    /// <param name="heldSeconds">How long the server may hold the answer on purpose.</param>
    public async Task<T> GetAsync<T>(string path, object? query, CancellationToken cancellation, int heldSeconds = 0)
    {
        var target = Urls.WithQuery(path, query);
        for (var retries = 0; ; retries++)
        {
            try
            {
                return await SendAsync<T>(HttpMethod.Get, target, null, cancellation, heldSeconds)
                    .ConfigureAwait(false);
            }
            catch (ArautoException error) when (retries < options.MaxRetries && WaitAfter(error, retries) is { } wait)
            {
                await Task.Delay(wait, options.Clock, cancellation).ConfigureAwait(false);
            }
        }
    }

    public Task<T> PostAsync<T>(string path, object? body, CancellationToken cancellation, int heldSeconds = 0) =>
        SendAsync<T>(HttpMethod.Post, path, body ?? new object(), cancellation, heldSeconds);

    /// <summary>One attempt, never repeated: a write that timed out may have taken effect.</summary>
    public async Task<T> SendAsync<T>(
        HttpMethod method, string path, object? body, CancellationToken cancellation, int heldSeconds = 0)
    {
        using var request = new HttpRequestMessage(method, new Uri(apiRoot, path));
        request.Headers.Authorization = new AuthenticationHeaderValue("Bearer", apiKey);
        request.Headers.Accept.ParseAdd("application/json");
        request.Headers.UserAgent.Add(UserAgent);
        if (idempotencyKey is not null)
        {
            request.Headers.Add("Idempotency-Key", idempotencyKey);
        }
        if (body is not null)
        {
            var json = JsonSerializer.Serialize(body, Json.Api);
            request.Content = new StringContent(json, Encoding.UTF8, "application/json");
        }

        var limit = options.Timeout + TimeSpan.FromSeconds(heldSeconds);
        using var deadline = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
        deadline.CancelAfter(limit);
        try
        {
            var http = options.HttpClient ?? SharedClient;
            using var response = await http.SendAsync(request, deadline.Token).ConfigureAwait(false);
            var answer = await response.Content.ReadAsByteArrayAsync(deadline.Token).ConfigureAwait(false);
            return Answers.Read<T>(response, answer, options.Clock.GetUtcNow());
        }
        catch (OperationCanceledException error) when (!cancellation.IsCancellationRequested)
        {
            throw new ArautoConnectionException(
                $"{apiRoot.Authority} timed out (limit: {limit.TotalSeconds} s).", error);
        }
        catch (HttpRequestException error)
        {
            var cause = error.GetBaseException().Message;
            throw new ArautoConnectionException($"The connection to {apiRoot.Authority} failed: {cause}", error);
        }
    }

    /// <summary>Null when trying again is of no use, or would keep the caller waiting too long.</summary>
    private static TimeSpan? WaitAfter(ArautoException error, int retries) => error switch
    {
        ArautoApiException { Status: not (429 or >= 500) } => null,
        ArautoApiException { RetryAfter: { } asked } => asked <= LongestRetryAfter ? asked : null,
        _ => TimeSpan.FromSeconds(Math.Min(0.5 * Math.Pow(2, retries), 8) * (1 + (Random.Shared.NextDouble() / 4))),
    };
}
