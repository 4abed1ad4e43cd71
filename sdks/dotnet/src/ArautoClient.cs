namespace Arauto;

/// <summary>Arauto's merchant API. It is safe to share between threads, and needs no disposing.</summary>
public sealed class ArautoClient
{
    private readonly Transport transport;

    public ArautoClient(string apiKey, string baseUrl)
        : this(new ArautoClientOptions { ApiKey = apiKey, BaseUrl = baseUrl })
    {
    }

    /// <exception cref="ArautoConfigurationException">An option is missing or malformed.</exception>
    public ArautoClient(ArautoClientOptions options)
    {
        transport = new Transport(options);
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

    /// <summary>The key's tenant, its brand, and what the key may do.</summary>
    public Task<Account> AccountAsync(CancellationToken cancellationToken = default) =>
        transport.GetAsync<Account>("account", null, cancellationToken);
}
