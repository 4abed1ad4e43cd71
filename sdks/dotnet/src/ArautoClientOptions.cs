namespace Arauto;

// A class, because a record would print the key in ToString.
public sealed class ArautoClientOptions
{
    /// <summary>A merchant's key, live or test.</summary>
    public required string ApiKey { get; init; }

    /// <summary>The gateway's address, without <c>/v1</c>. Arauto is self-hosted, so there is no default.</summary>
    public required string BaseUrl { get; init; }

    /// <summary>For each attempt. Calls that the server holds on purpose get that time on top.</summary>
    public TimeSpan Timeout { get; init; } = TimeSpan.FromSeconds(30);

    /// <summary>How often a GET is tried again after a 429, a 5xx or a connection error.</summary>
    public int MaxRetries { get; init; } = 2;

    /// <summary>
    /// The signature header that <c>Webhooks.Verify</c> and <c>Parse</c> read unless a call names one.
    /// </summary>
    public string? WebhookSignatureHeader { get; init; }

    /// <summary>
    /// Your own client, for a proxy or tracing. Turn off its <c>AllowAutoRedirect</c>. It is not disposed.
    /// </summary>
    public HttpClient? HttpClient { get; init; }

    /// <summary>Times the waits between retries and the age of signatures.</summary>
    public TimeProvider Clock { get; init; } = TimeProvider.System;
}
