namespace Arauto;

/// <summary>Jobs that replay any number of deliveries.</summary>
public sealed class ReplaysResource
{
    private const string Root = "webhooks/replays";

    private readonly Transport transport;

    internal ReplaysResource(Transport transport) => this.transport = transport;

    /// <summary>Replays every match: by default, what is FAILED or CANCELLED.</summary>
    public Task<ReplayJob> StartAsync(ReplayRequest? request = null, CancellationToken cancellationToken = default) =>
        transport.PostAsync<ReplayJob>(Root, request, cancellationToken);

    /// <summary>The recent jobs.</summary>
    public Task<ReplayJobList> ListAsync(CancellationToken cancellationToken = default) =>
        transport.GetAsync<ReplayJobList>(Root, null, cancellationToken);

    public Task<ReplayJob> GetAsync(string id, CancellationToken cancellationToken = default) =>
        transport.GetAsync<ReplayJob>($"{Root}/{Urls.Segment(id)}", null, cancellationToken);

    /// <summary>What it has queued stays queued.</summary>
    public Task<ReplayJob> StopAsync(string id, CancellationToken cancellationToken = default) =>
        transport.SendAsync<ReplayJob>(HttpMethod.Delete, $"{Root}/{Urls.Segment(id)}", null, cancellationToken);
}
