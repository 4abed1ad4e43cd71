using System.Text.Json;

namespace Arauto;

/// <summary>Turns a response into its value, or into the error that it stands for.</summary>
internal static class Answers
{
    private const string Unexpected = "UNEXPECTED_RESPONSE";

    public static T Read<T>(HttpResponseMessage response, byte[] body, DateTimeOffset now)
    {
        var status = (int)response.StatusCode;
        var requestId = response.Headers.TryGetValues("X-Request-Id", out var ids) ? ids.First() : null;
        var retryAfter = response.Headers.RetryAfter?.Delta ?? (response.Headers.RetryAfter?.Date - now);
        retryAfter = retryAfter < TimeSpan.Zero ? TimeSpan.Zero : retryAfter;

        ErrorBody error;
        try
        {
            if (response.IsSuccessStatusCode)
            {
                return Deserialize<T>(body);
            }
            error = Deserialize<ErrorBody>(body);
        }
        catch (JsonException cause)
        {
            var message = response.Headers.Location is { } location
                ? $"HTTP {status} redirects to {location}, which is not followed. Set BaseUrl to the final address."
                : $"HTTP {status} came with a body that is not Arauto's. Check BaseUrl, and any proxy on the way.";
            throw new ArautoApiException(status, Unexpected, message, cause)
            {
                RequestId = requestId,
                RetryAfter = retryAfter,
            };
        }

        throw new ArautoApiException(status, error.Code, error.Message)
        {
            RequestId = error.RequestId ?? requestId,
            RetryAfter = retryAfter,
            FieldErrors = error.FieldErrors ?? [],
            Event = error.Event,
            Replacement = error.Replacement,
        };
    }

    private static T Deserialize<T>(byte[] body) =>
        JsonSerializer.Deserialize<T>(body, Json.Api) ?? throw new JsonException("The body is null.");

    private sealed class ErrorBody
    {
        public required string Code { get; init; }
        public required string Message { get; init; }
        public string? RequestId { get; init; }
        public Dictionary<string, string[]>? FieldErrors { get; init; }
        public string? Event { get; init; }
        public string? Replacement { get; init; }
    }
}
