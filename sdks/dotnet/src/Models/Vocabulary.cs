namespace Arauto;

// Strings and not enums, so that a value from a newer server can still be read.

public static class DeliveryStatus
{
    public const string Pending = "PENDING";
    public const string Processing = "PROCESSING";
    public const string Delivered = "DELIVERED";

    /// <summary>Waiting for a retry.</summary>
    public const string Failed = "FAILED";

    /// <summary>Out of attempts, or ended by a change of the endpoint.</summary>
    public const string Cancelled = "CANCELLED";
}

public static class EndpointStatus
{
    public const string Active = "ACTIVE";
    public const string Inactive = "INACTIVE";
}

/// <summary>Which events an endpoint takes.</summary>
public static class EndpointMode
{
    public const string All = "all";
    public const string Live = "live";
    public const string Test = "test";
}

/// <summary>Where the money of a MED case ended up.</summary>
public static class MoneyOutcome
{
    public const string RefundedToMerchant = "refunded_to_merchant";
    public const string ClosedWithoutRefund = "closed_without_refund";
    public const string Lost = "lost";
}

/// <summary>What <see cref="UpdateEndpointRequest.Clear"/> can remove.</summary>
public static class EndpointOption
{
    public const string Filter = "filter";
    public const string Headers = "headers";
    public const string OAuth2 = "oauth2";
    public const string Tls = "tls";
    public const string RateLimit = "rateLimit";
}
