namespace Arauto;

/// <summary>The base of every error that this library raises.</summary>
public class ArautoException(string message, Exception? innerException = null) : Exception(message, innerException);

/// <summary>A setting or argument that can never work, such as an empty secret.</summary>
public sealed class ArautoConfigurationException(string message) : ArautoException(message);

/// <summary>The request is not a genuine delivery. The message names the likely cause, and holds no secret.</summary>
public sealed class ArautoSignatureException(string message) : ArautoException(message);

/// <summary>No whole answer arrived in time. A write may still have taken effect.</summary>
public sealed class ArautoConnectionException(string message, Exception innerException)
    : ArautoException(message, innerException);

/// <summary>The server refused the call, or its answer was not one of Arauto's.</summary>
public sealed class ArautoApiException(int status, string code, string message, Exception? innerException = null)
    : ArautoException(message, innerException)
{
    /// <summary>The HTTP status.</summary>
    public int Status { get; } = status;

    /// <summary>A stable upper-case name. <c>UNEXPECTED_RESPONSE</c> when, say, a proxy answered.</summary>
    public string Code { get; } = code;

    public string? RequestId { get; init; }

    /// <summary>The reasons why each field was refused.</summary>
    public IReadOnlyDictionary<string, string[]> FieldErrors { get; init; } = new Dictionary<string, string[]>();

    /// <summary>How long the server asked to be left alone.</summary>
    public TimeSpan? RetryAfter { get; init; }

    /// <summary>With <c>LEGACY_WEBHOOK_EVENT</c>: the retired name.</summary>
    public string? Event { get; init; }

    /// <summary>With <c>LEGACY_WEBHOOK_EVENT</c>: the name to use.</summary>
    public string? Replacement { get; init; }
}
