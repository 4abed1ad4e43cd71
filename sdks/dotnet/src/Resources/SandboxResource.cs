namespace Arauto;

/// <summary>Makes test payments, whose events are really delivered. It takes a test key. Amounts are cents.</summary>
public sealed class SandboxResource
{
    private readonly Transport transport;

    internal SandboxResource(Transport transport) => this.transport = transport;

    public Task<Charge> CreateChargeAsync(
        SandboxChargeRequest request, CancellationToken cancellationToken = default) =>
        transport.PostAsync<Charge>("sandbox/charges", request, cancellationToken);

    public Task<Charge> PayChargeAsync(string id, CancellationToken cancellationToken = default) =>
        transport.PostAsync<Charge>(PathOf(id, "pay"), null, cancellationToken);

    public Task<Charge> ExpireChargeAsync(string id, CancellationToken cancellationToken = default) =>
        transport.PostAsync<Charge>(PathOf(id, "expire"), null, cancellationToken);

    public Task<Charge> FailChargeAsync(string id, CancellationToken cancellationToken = default) =>
        transport.PostAsync<Charge>(PathOf(id, "fail"), null, cancellationToken);

    /// <param name="amount">By default, all that is left.</param>
    public Task<Charge> RefundChargeAsync(
        string id, long? amount = null, string? reason = null, CancellationToken cancellationToken = default) =>
        transport.PostAsync<Charge>(PathOf(id, "refund"), new { amount, reason }, cancellationToken);

    /// <param name="outcome">One of <see cref="MoneyOutcome"/>. It also closes the case.</param>
    public Task<MedCase> DisputeChargeAsync(
        string id, string? reason = null, string? outcome = null, CancellationToken cancellationToken = default) =>
        transport.PostAsync<MedCase>(PathOf(id, "dispute"), new { reason, outcome }, cancellationToken);

    /// <param name="outcome">One of <see cref="MoneyOutcome"/>.</param>
    public Task<MedCase> CloseDisputeAsync(string id, string outcome, CancellationToken cancellationToken = default) =>
        transport.PostAsync<MedCase>($"sandbox/disputes/{Urls.Segment(id)}/close", new { outcome }, cancellationToken);

    /// <summary>Simulates a payout to its end.</summary>
    public Task<Payout> CreatePayoutAsync(
        SandboxPayoutRequest? request = null, CancellationToken cancellationToken = default) =>
        transport.PostAsync<Payout>("sandbox/payouts", request, cancellationToken);

    public Task<ScenarioList> ScenariosAsync(CancellationToken cancellationToken = default) =>
        transport.GetAsync<ScenarioList>("sandbox/scenarios", null, cancellationToken);

    /// <summary>Plays a story that catches receivers out, such as <c>late-payment</c>.</summary>
    public Task<ScenarioRun> RunScenarioAsync(
        string name, long? amount = null, CancellationToken cancellationToken = default) =>
        transport.PostAsync<ScenarioRun>($"sandbox/scenarios/{Urls.Segment(name)}", new { amount }, cancellationToken);

    /// <summary>Makes whatever payment it takes to send one event of the catalog.</summary>
    public Task<SandboxEventRun> TriggerEventAsync(
        string type, long? amount = null, CancellationToken cancellationToken = default) =>
        transport.PostAsync<SandboxEventRun>("sandbox/events", new { type, amount }, cancellationToken);

    /// <summary>A test payment's events and their deliveries, and why an event had none.</summary>
    public Task<SandboxTimeline> TimelineAsync(string id, CancellationToken cancellationToken = default) =>
        transport.GetAsync<SandboxTimeline>($"sandbox/payments/{Urls.Segment(id)}/timeline", null, cancellationToken);

    private static string PathOf(string id, string action) => $"sandbox/charges/{Urls.Segment(id)}/{action}";
}
