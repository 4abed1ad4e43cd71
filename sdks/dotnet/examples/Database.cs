using System.Text.Json;

namespace Receiver;

internal sealed record Payment(string ChargeId, long Cents);

internal sealed record Tables(HashSet<string> SeenEvents, List<Payment> Payments);

/// <summary>
/// Stands in for your database, so that the example needs no package. The README has the same transaction in SQL.
/// </summary>
internal sealed class Database(string path)
{
    private readonly Lock writer = new();

    /// <summary>Keeps all that <paramref name="work"/> changes, or nothing if it throws or the process dies.</summary>
    public T InTransaction<T>(Func<Tables, T> work)
    {
        lock (writer)
        {
            var tables = File.Exists(path) ? JsonSerializer.Deserialize<Tables>(File.ReadAllBytes(path))! : new([], []);
            var result = work(tables);
            using (var next = File.Create($"{path}.next"))
            {
                JsonSerializer.Serialize(next, tables);
                next.Flush(flushToDisk: true);
            }
            // The rename is the commit: a reader finds either the old file or the whole new one.
            File.Move($"{path}.next", path, overwrite: true);
            return result;
        }
    }
}
