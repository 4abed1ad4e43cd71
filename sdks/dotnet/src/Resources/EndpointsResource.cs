using System.Text.Json;
using System.Text.Json.Nodes;

namespace Arauto;

public sealed class EndpointsResource
{
    private const string Root = "webhooks/endpoints";

    // The server answers these two only once the receiver has.
    private const int TestSeconds = 10;
    private const int CheckSeconds = 120;

    private readonly Transport transport;

    internal EndpointsResource(Transport transport) => this.transport = transport;

    /// <summary>The answer holds the secret, which is never shown again.</summary>
    public Task<CreatedWebhookEndpoint> CreateAsync(
        CreateEndpointRequest request, CancellationToken cancellationToken = default) =>
        transport.PostAsync<CreatedWebhookEndpoint>(Root, request, cancellationToken);

    /// <summary>All of them, even if the server needs several pages.</summary>
    public async Task<EndpointList> ListAsync(CancellationToken cancellationToken = default)
    {
        var list = await transport.GetAsync<EndpointList>(Root, null, cancellationToken).ConfigureAwait(false);
        while (list.NextCursor is { } cursor)
        {
            var page = await transport.GetAsync<EndpointList>(Root, new { cursor }, cancellationToken)
                .ConfigureAwait(false);
            list = page with { Data = [.. list.Data, .. page.Data] };
        }
        return list;
    }

    public Task<WebhookEndpoint> GetAsync(string id, CancellationToken cancellationToken = default) =>
        transport.GetAsync<WebhookEndpoint>(PathOf(id), null, cancellationToken);

    public Task<WebhookEndpoint> UpdateAsync(
        string id, UpdateEndpointRequest request, CancellationToken cancellationToken = default) =>
        transport.SendAsync<WebhookEndpoint>(HttpMethod.Patch, PathOf(id), BodyOf(request), cancellationToken);

    public Task<DeletedEndpoint> DeleteAsync(string id, CancellationToken cancellationToken = default) =>
        transport.SendAsync<DeletedEndpoint>(HttpMethod.Delete, PathOf(id), null, cancellationToken);

    /// <param name="graceSeconds">Both secrets sign for this long. By default the change is instant.</param>
    public Task<RotatedSecret> RotateSecretAsync(
        string id, int? graceSeconds = null, CancellationToken cancellationToken = default) =>
        transport.PostAsync<RotatedSecret>($"{PathOf(id)}/rotate-secret", new { graceSeconds }, cancellationToken);

    /// <summary>Sends one sample delivery, marked as a test, and tells how the receiver answered.</summary>
    public Task<EndpointTestResult> TestAsync(
        string id, string? type = null, CancellationToken cancellationToken = default) =>
        transport.PostAsync<EndpointTestResult>($"{PathOf(id)}/test", new { type }, cancellationToken, TestSeconds);

    /// <summary>Tries the receiver against the production checklist.</summary>
    public Task<EndpointCheckResult> CheckAsync(string id, CancellationToken cancellationToken = default) =>
        transport.PostAsync<EndpointCheckResult>($"{PathOf(id)}/check", null, cancellationToken, CheckSeconds);

    /// <summary>What <see cref="CreateAsync"/> would do to queued deliveries. It changes nothing.</summary>
    public Task<EndpointPreview> PreviewCreateAsync(
        CreateEndpointRequest request, CancellationToken cancellationToken = default) =>
        transport.PostAsync<EndpointPreview>($"{Root}/preview", request, cancellationToken);

    public Task<EndpointPreview> PreviewUpdateAsync(
        string id, UpdateEndpointRequest request, CancellationToken cancellationToken = default) =>
        transport.PostAsync<EndpointPreview>($"{PathOf(id)}/preview", BodyOf(request), cancellationToken);

    public Task<EndpointPreview> PreviewDeleteAsync(string id, CancellationToken cancellationToken = default) =>
        transport.PostAsync<EndpointPreview>($"{PathOf(id)}/preview", new { delete = true }, cancellationToken);

    /// <summary>Starts a job that sends it the events it never had a delivery for.</summary>
    public Task<ReplayJob> RecoverAsync(
        string id, RecoveryRequest request, CancellationToken cancellationToken = default) =>
        transport.PostAsync<ReplayJob>($"{PathOf(id)}/recover", request, cancellationToken);

    // The API removes an option that is null, and a null property is never sent.
    private static JsonObject BodyOf(UpdateEndpointRequest request)
    {
        var body = JsonSerializer.SerializeToNode(request, Json.Api)!.AsObject();
        foreach (var option in request.Clear)
        {
            body[option] = null;
        }
        return body;
    }

    private static string PathOf(string id) => $"{Root}/{Urls.Segment(id)}";
}
