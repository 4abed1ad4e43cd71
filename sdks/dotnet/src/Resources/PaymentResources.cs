using System.Runtime.CompilerServices;

namespace Arauto;

public sealed class ChargesResource
{
    private readonly Transport transport;

    internal ChargesResource(Transport transport) => this.transport = transport;

    public Task<Charge> GetAsync(string id, CancellationToken cancellationToken = default) =>
        transport.GetAsync<Charge>($"charges/{Urls.Segment(id)}", null, cancellationToken);
}

public sealed class PayoutsResource
{
    private readonly Transport transport;

    internal PayoutsResource(Transport transport) => this.transport = transport;

    public Task<Payout> GetAsync(string id, CancellationToken cancellationToken = default) =>
        transport.GetAsync<Payout>($"payouts/{Urls.Segment(id)}", null, cancellationToken);
}

/// <summary>Pix disputes.</summary>
public sealed class MedCasesResource
{
    private readonly Transport transport;

    internal MedCasesResource(Transport transport) => this.transport = transport;

    public Task<MedCasePage> ListAsync(
        ListMedCasesQuery? query = null, CancellationToken cancellationToken = default) =>
        transport.GetAsync<MedCasePage>("med/cases", query, cancellationToken);

    /// <summary>Every matching case, page after page.</summary>
    public async IAsyncEnumerable<MedCase> IterateAsync(
        ListMedCasesQuery? query = null, [EnumeratorCancellation] CancellationToken cancellationToken = default)
    {
        query ??= new ListMedCasesQuery();
        do
        {
            var page = await ListAsync(query, cancellationToken).ConfigureAwait(false);
            foreach (var medCase in page.Data)
            {
                yield return medCase;
            }
            query = query with { Cursor = page.NextCursor };
        }
        while (query.Cursor is not null);
    }

    public Task<MedCase> GetAsync(string id, CancellationToken cancellationToken = default) =>
        transport.GetAsync<MedCase>($"med/cases/{Urls.Segment(id)}", null, cancellationToken);
}
