namespace Arauto;

/// <summary>Arauto's merchant API. It is safe to share between threads, and needs no disposing.</summary>
public sealed class ArautoClient
{
    private readonly ArautoClientOptions options;
    private readonly Transport transport;

    public ArautoClient(string apiKey, string baseUrl)
        : this(new ArautoClientOptions { ApiKey = apiKey, BaseUrl = baseUrl })
    {
    }

    /// <exception cref="ArautoConfigurationException">An option is missing or malformed.</exception>
    public ArautoClient(ArautoClientOptions options)
        : this(options, idempotencyKey: null)
    {
    }

    private ArautoClient(ArautoClientOptions options, string? idempotencyKey)
    {
        this.options = options;
        transport = new Transport(options, idempotencyKey);
        Webhooks = new WebhooksResource(transport, options);
        Charges = new ChargesResource(transport);
        Payouts = new PayoutsResource(transport);
        MedCases = new MedCasesResource(transport);
        Sandbox = new SandboxResource(transport);
    }

    public WebhooksResource Webhooks { get; }

    public ChargesResource Charges { get; }

    public PayoutsResource Payouts { get; }

    public MedCasesResource MedCases { get; }

    public SandboxResource Sandbox { get; }

    /// <summary>
    /// A client for one POST. For 24 hours, a repeat with the same key changes nothing and gets the first answer.
    /// </summary>
    /// <exception cref="ArautoConfigurationException">The key is empty or malformed.</exception>
    public ArautoClient WithIdempotencyKey(string key) =>
        key is { Length: > 0 and <= 255 } && !key.AsSpan().ContainsAnyExceptInRange('!', '~')
            ? new(options, key)
            : throw new ArautoConfigurationException(
                "An idempotency key must be 1 to 255 ASCII characters, without spaces.");

    /// <summary>The key's tenant, its brand, and what the key may do.</summary>
    public Task<Account> AccountAsync(CancellationToken cancellationToken = default) =>
        transport.GetAsync<Account>("account", null, cancellationToken);
}
