using System.Text.Json.Serialization;

namespace Arauto;

public abstract record EndpointOptions
{
    /// <summary>Only events whose payment has one of these values at each dotted path.</summary>
    public IReadOnlyDictionary<string, IReadOnlyList<string>>? Filter { get; init; }

    /// <summary>Sent with every request. A value of *** keeps the stored one.</summary>
    public IReadOnlyDictionary<string, string>? Headers { get; init; }

    [JsonPropertyName("oauth2")]
    public EndpointOAuth2? OAuth2 { get; init; }

    public EndpointTls? Tls { get; init; }

    /// <summary>The most requests in any one second.</summary>
    public int? RateLimit { get; init; }

    /// <summary>Deliveries are queued and wait, using no attempts.</summary>
    public bool? Paused { get; init; }

    /// <summary>A payment's event leaves only after the one before it has succeeded or ended.</summary>
    public bool? Ordered { get; init; }
}

/// <summary>Every request carries a bearer token, fetched with these client credentials.</summary>
public sealed record EndpointOAuth2
{
    public required string TokenUrl { get; init; }
    public required string ClientId { get; init; }
    public string? Scope { get; init; }

    /// <summary>Shows as ***, and sending that back keeps it. Left out of <see cref="ToString"/>.</summary>
    public required string ClientSecret { get; init; }

    public override string ToString() => $"{nameof(EndpointOAuth2)} {{ ClientId = {ClientId} }}";
}

/// <summary>Each field is PEM text.</summary>
public sealed record EndpointTls
{
    /// <summary>The client certificate for mTLS, followed by its intermediates.</summary>
    public string? Certificate { get; init; }

    /// <summary>Shows as ***, and sending that back keeps it. Left out of <see cref="ToString"/>.</summary>
    public string? Key { get; init; }

    /// <summary>The authority of the receiver's certificate, trusted in place of the public ones.</summary>
    public string? Ca { get; init; }

    public override string ToString() => nameof(EndpointTls);
}
