using System.Text.Json;

namespace Arauto;

/// <summary>A delivery whose signature was verified.</summary>
public sealed class WebhookEvent
{
    /// <summary>
    /// The same in every attempt, move and replay: deduplicate on it. Null only for a legacy body that came without
    /// its event-id header.
    /// </summary>
    public string? Id { get; init; }

    /// <summary>Such as <c>charge.paid</c>. Answer 2xx to a type that you do not know.</summary>
    public required string Type { get; init; }

    /// <summary>Null unless the dialect sends one.</summary>
    public string? DeliveryId { get; init; }

    /// <summary>
    /// Never release an order on a test delivery. It comes from a header, so a bare signature gives false.
    /// </summary>
    public bool Test { get; init; }

    /// <summary>The resource: <c>data.object</c>, <c>data</c>, or Moneyfly's flat body.</summary>
    public required JsonElement Data { get; init; }

    /// <summary>The whole body. Numbers keep their digits.</summary>
    public required JsonElement Payload { get; init; }

    /// <summary>
    /// <see cref="Data"/> as a <see cref="ChargeEventData"/>, <see cref="PayoutEventData"/>, <see cref="MedCase"/>,
    /// <see cref="MedResolvedEventData"/>, <see cref="MoneyflyEventData"/> or a type of yours (read as snake_case).
    /// </summary>
    /// <exception cref="ArautoException">The data has another shape.</exception>
    public T DataAs<T>()
    {
        try
        {
            return Data.Deserialize<T>(Json.EventData) ?? throw new JsonException("It is null.");
        }
        catch (JsonException error)
        {
            throw new ArautoException($"The data of this {Type} event is no {typeof(T).Name}. {error.Message}", error);
        }
    }

    internal static WebhookEvent Read(ReadOnlyMemory<byte> body, DeliveryHeaders headers, string? standardId)
    {
        var payload = ReadObject(body.Span);
        var data = payload.TryGetProperty("data", out var inner) ? inner : payload;
        // Only the envelope wraps its resource: elsewhere `data.object` is a field like any other.
        if (Text(payload, "object") == "event" && data.ValueKind == JsonValueKind.Object
            && data.TryGetProperty("object", out var resource))
        {
            data = resource;
        }

        // What is signed comes first: the other headers could have been changed on the way.
        return new WebhookEvent
        {
            Id = standardId ?? Text(payload, "event_id") ?? Text(payload, "id") ?? headers.Sibling("-event-id"),
            Type = Text(payload, "type") ?? Text(payload, "event") ?? headers.Sibling("-event-type")
                ?? throw new ArautoException("The signature matches, but the body names no event type."),
            DeliveryId = headers.Sibling("-delivery-id"),
            Test = string.Equals(headers.Sibling("-test"), "true", StringComparison.OrdinalIgnoreCase),
            Data = data,
            Payload = payload,
        };
    }

    private static JsonElement ReadObject(ReadOnlySpan<byte> body)
    {
        try
        {
            return JsonElement.Parse(body) is { ValueKind: JsonValueKind.Object } payload
                ? payload
                : throw new JsonException("Expected an object.");
        }
        catch (JsonException error)
        {
            throw new ArautoException("The signature matches, but the body is not a JSON object.", error);
        }
    }

    private static string? Text(JsonElement payload, string name) =>
        payload.TryGetProperty(name, out var value) && value.ValueKind == JsonValueKind.String
            ? value.GetString()
            : null;
}
